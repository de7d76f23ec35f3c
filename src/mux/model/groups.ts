/** Sessions of one group hold the same windows at the same indexes, and each has its own current one. */
import { dropIfUnlinked } from './sessions.ts';
import type { Session, State, WindowLink } from './state.ts';

/** What each grouped session held when its group was last in step. */
const agreed = new WeakMap<Session, string>();

function holdings({ links }: Session): string {
  return links.map(({ index, window }) => `${index}@${window.id}`).join();
}

export function groupOf(state: State, { group }: Session): Session[] {
  return group === undefined ? [] : [...state.sessions.values()].filter((session) => session.group === group);
}

function copyLinks(from: Session, to: Session): void {
  const reused = (link: WindowLink): WindowLink | undefined =>
    to.links.find(({ index, window }) => window === link.window && index === link.index);
  const links = from.links.map((link) => reused(link) ?? { index: link.index, window: link.window });
  const counterpart = (old: WindowLink): WindowLink | undefined =>
    links.find((link) => link === old) ?? links.find((link) => link.window === old.window);
  const [current = links[0], ...recent] = new Set([to.current, ...to.recent].flatMap((old) => counterpart(old) ?? []));
  to.links = links;
  to.current = current;
  to.recent = recent;
}

export function joinGroup(session: Session, other: Session): void {
  other.group ??= other.name;
  session.group = other.group;
  for (const each of [session, other]) agreed.set(each, holdings(other));
  copyLinks(other, session);
}

/** Whichever member has changed leads the rest. */
export function syncGroups(state: State): void {
  for (const leader of state.sessions.values()) {
    if (leader.group === undefined || agreed.get(leader) === holdings(leader)) continue;
    for (const member of groupOf(state, leader)) {
      const former = member.links;
      if (member !== leader) copyLinks(leader, member);
      agreed.set(member, holdings(leader));
      for (const { window } of former) dropIfUnlinked(state, window);
    }
  }
}
