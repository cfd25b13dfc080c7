// By path rather than by name: the path holds in the workspace and inside the tarball alike.
export * from '../../../protocol-spec/dist/index.js';
