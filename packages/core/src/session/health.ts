/** The built-in action that says whether a handler is healthy. It goes ahead of every backlog. */
export const HEALTH_ACTION = 'sockety/health';
