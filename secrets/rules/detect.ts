import type { Detector, Hit } from '../hit.ts';
import { commandOptions, printedSecrets } from './commands.ts';
import { cookieFiles } from './cookies.ts';
import { foreignLabels } from './languages.ts';
import { basicCredentials, loginPasswords } from './logins.ts';
import { namedValues } from './named.ts';
import { personalData } from './personal.ts';
import { privateKeys } from './private-keys.ts';
import { secretRecords } from './records.ts';
import { seedPhrases } from './seed-phrases.ts';
import { shapedTokens } from './shapes.ts';
import { urlSecrets } from './urls.ts';
import { azureKeys } from './vendor-tokens.ts';

/** Where two find the same span, the earlier names it. */
const DETECTORS: readonly Detector[] = [
  ...privateKeys,
  seedPhrases,
  shapedTokens,
  azureKeys,
  basicCredentials,
  urlSecrets,
  cookieFiles,
  commandOptions,
  namedValues,
  ...secretRecords,
  ...loginPasswords,
  ...foreignLabels,
  printedSecrets,
  ...personalData,
];

/** Everything that the rules find in one text. Hits may overlap. */
export function detect(text: string): Hit[] {
  const hits: Hit[] = [];
  for (const detector of DETECTORS) for (const hit of detector(text)) hits.push(hit);
  return hits;
}
