// For tests of the readers of step files, which need no sealed run.
import { readTraffic } from '../../evidence/steps/steps.ts';
import { parseStepName } from '../../schema/step-name.ts';

export const storedFiles = (files) =>
  Object.entries(files).map(([path, data]) => {
    const bytes = Buffer.from(data);
    return {
      path,
      bytes,
      size: bytes.length,
      role: parseStepName(path) ? 'step' : 'other',
      state: 'intact',
      masks: [],
    };
  });

export const trafficOf = (files) => readTraffic(undefined, storedFiles(files));

/** The stored text that a span covers. */
export const textAt = (files, { file, offset, length }) =>
  Buffer.from(files[file]).toString('utf8', offset, offset + length);
