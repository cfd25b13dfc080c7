// The build gives our files this Buffer, and the compiler checks that they ask no more of it than it has.
type Buffer = import('./buffer.js').Buffer;
declare const Buffer: typeof import('./buffer.js').Buffer;
