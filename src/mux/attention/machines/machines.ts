/** The other machines whose agents count here: those of the `hosts` option, and those that a caller names while it is connected. */
import { countStates } from '../../../agents/status/state.ts';
import { getOption } from '../../model/options/store.ts';
import type { Server } from '../../server/server.ts';
import { HostLink, type RemoteAgent } from './host-link.ts';

export class Machines {
  readonly links = new Map<string, HostLink>();

  constructor(private readonly server: Server) {}

  get agents(): RemoteAgent[] {
    return [...this.links.values()].flatMap(({ agents }) => agents);
  }

  /** Each host that is not current, with the reason. */
  get faults(): string[] {
    return [...this.links.values()].flatMap(({ name, fault }) => (fault ? [`${name}: ${fault}`] : []));
  }

  /** After the server has settled, or a caller has come or gone. */
  review(): void {
    const { server, links } = this;
    const asked = [...server.connections].flatMap(({ request }) => request.hosts ?? []);
    const wanted = new Set(server.isStopped ? [] : [...getOption(server.state, 'hosts').flat(), ...asked]);
    for (const [name, link] of links) {
      if (wanted.has(name)) continue;
      link.stop();
      links.delete(name);
      this.changed();
    }
    for (const name of wanted) if (!links.has(name)) links.set(name, new HostLink(server, name, () => this.changed()));
  }

  private changed(): void {
    const current = this.agents.filter(({ facts }) => !facts.stale);
    this.server.state.remoteTotals = countStates(current.map(({ attention }) => attention));
    this.server.scenesChanged(true);
  }
}
