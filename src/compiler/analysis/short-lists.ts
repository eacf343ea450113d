/** Adds to one of the many lists that stay very short. A push would make room for 17 items. */
export function appended<Item>(list: Item[] | undefined, item: Item): Item[] {
  if (!list) return [item];
  if (list.length === 1) return [list[0], item];
  list.push(item);
  return list;
}
