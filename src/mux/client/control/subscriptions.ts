/** `refresh-client -B`: tells control clients when the formats that they have subscribed to change. */
import { andThen } from '../../../os/maybe-promise.ts';
import { PROCESSES } from '../../../os/processes.ts';
import { expandText } from '../../language/formats/expand.ts';
import { panePlaces, placeIn, windowPlaces } from '../../model/places.ts';
import type { Session } from '../../model/state.ts';
import type { Core } from '../../pane/core.ts';
import type { Subscription } from '../../protocol/messages.ts';
import type { Client } from '../client.ts';
import type { Clients } from '../clients.ts';
import { scopeOf } from '../formats/scope.ts';
import type { FormatSources, Subject } from '../formats/subject.ts';

const CHECK_INTERVAL_MS = 1000;

/** What a subscription is about, each with the words that name it in `%subscription-changed`. */
function subjectsOf(session: Session, { what }: Subscription): [where: string, subject: Subject][] {
  const [, sigil, wanted] = /^([%@])(\*$|\d+)/.exec(what) ?? [];
  const isWanted = ({ id }: { id: number }): boolean => wanted === '*' || id === Number(wanted);
  if (sigil === undefined) return [[`$${session.id} - - -`, { ...placeIn(session), kind: 'session' }]];
  return windowPlaces(session).flatMap((place): [string, Subject][] => {
    const window = `$${session.id} @${place.window.id} ${place.link.index}`;
    if (sigil === '@') return isWanted(place.window) ? [[`${window} -`, { ...place, kind: 'window' }]] : [];
    return panePlaces(place)
      .filter(({ pane }) => isWanted(pane))
      .map((each) => [`${window} %${each.pane.id}`, each]);
  });
}

export class Subscriptions {
  /** The values that were last told, by where. Subscribing again makes a new key, so all is told afresh. */
  private readonly told = new WeakMap<Subscription, Map<string, string>>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly parts: FormatSources & Pick<Core, 'reporter'> & { clients: Clients }) {}

  /** Keeps the checks going for as long as anyone has a subscription. */
  schedule(): void {
    if (this.timer || this.subscribers().length === 0) return;
    const checkAll = (): void => {
      this.timer = undefined;
      for (const client of this.subscribers()) this.parts.reporter.guard('a subscription', () => this.check(client));
      this.schedule();
    };
    this.timer = setTimeout(() => andThen(PROCESSES.refresh(), checkAll), CHECK_INTERVAL_MS).unref();
  }

  private subscribers(): Client[] {
    return [...this.parts.clients.inControlMode].filter(
      ({ control, hasLeft }) => !hasLeft && control?.settings.subscriptions.size,
    );
  }

  private check(client: Client): void {
    const byName = [...(client.control?.settings.subscriptions ?? [])].sort(([a], [b]) => (a < b ? -1 : 1));
    for (const [name, subscription] of byName) {
      const before = this.told.get(subscription);
      const values = new Map<string, string>();
      this.told.set(subscription, values);
      for (const [where, subject] of subjectsOf(client.session, subscription)) {
        const value = expandText(subscription.format, scopeOf(this.parts, { ...subject, client }));
        values.set(where, value);
        if (before?.get(where) !== value) client.control?.say(`%subscription-changed ${name} ${where} : ${value}`);
      }
    }
  }
}
