/** The stand-ins of `qtm demo`. Each record has a `role` and a `text`, and their hooks always name the file. */
import { type Format, said } from './format.ts';

export const STAND_IN_FORMAT: Format = {
  entryOf: ({ role, text }) => ({ said: said(role === 'user' || role === 'agent' ? role : 'note', text) }),
  pathsOf: async () => [],
};
