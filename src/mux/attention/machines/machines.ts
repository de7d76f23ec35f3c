/** The other machines whose agents count here: those of the `hosts` option, and those that a caller names while it is connected. */

import { countStates } from '../../../agents/status/state.ts';
import { getOption } from '../../model/options/store.ts';
import type { Core } from '../../pane/core.ts';
import { HostLink, type HostLinkDependencies, type RemoteAgent } from './host-link.ts';

export class Machines {
  readonly links = new Map<string, HostLink>();

  /** `namedByCallers` gives the hosts that connected callers have asked for. */
  constructor(
    private readonly core: HostLinkDependencies & Pick<Core, 'lifecycle'>,
    private readonly namedByCallers: () => string[],
  ) {}

  get agents(): RemoteAgent[] {
    return [...this.links.values()].flatMap(({ agents }) => agents);
  }

  /** Each host that is not current, with the reason. */
  get faults(): string[] {
    return [...this.links.values()].flatMap(({ name, fault }) => (fault ? [`${name}: ${fault}`] : []));
  }

  /** After the server has settled, or a caller has come or gone. */
  review(): void {
    const { core, links } = this;
    const wanted = new Set(
      core.lifecycle.isStopped ? [] : [...getOption(core.state, 'hosts').flat(), ...this.namedByCallers()],
    );
    for (const [name, link] of links) {
      if (wanted.has(name)) continue;
      link.stop();
      links.delete(name);
      this.changed();
    }
    for (const name of wanted) if (!links.has(name)) links.set(name, new HostLink(core, name, () => this.changed()));
  }

  private changed(): void {
    const current = this.agents.filter(({ facts }) => !facts.stale);
    this.core.state.remoteTotals = countStates(current.map(({ attention }) => attention));
    this.core.changes.viewChanged();
  }
}
