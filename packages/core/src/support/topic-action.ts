/** The action of a subscription is a mount prefix, if any, then this, then the topic's name. */
export const TOPIC_ACTION = '@topic/';

/** The topic that an action subscribes to, if it does. */
export function topicOf(action: string): string | undefined {
  const at = action.indexOf(TOPIC_ACTION);
  return at < 0 ? undefined : action.slice(at + TOPIC_ACTION.length);
}
