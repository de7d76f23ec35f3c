import { commandWithoutSecrets, variablesWithoutSecrets } from '../../../agents/resume/launch/redaction.ts';
import type { Launch } from '../../model/state.ts';

/** Every checkpoint asks about every pane, and a launch does not change once its program has started. */
const cache = new WeakMap<Launch, Launch>();

/** A copy without the secrets that an agent was given. */
export function storableLaunch(launch: Launch): Launch {
  const storable = cache.get(launch) ?? {
    ...launch,
    command: commandWithoutSecrets(launch.command),
    environment: variablesWithoutSecrets(launch.environment),
  };
  cache.set(launch, storable);
  return storable;
}
