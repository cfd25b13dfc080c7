packages:
  - protocol-spec
  - packages/*
autoInstallPeers: false
