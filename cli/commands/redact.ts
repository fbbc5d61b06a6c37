import { type RedactFileOptions, redactFile } from '../../operations/redact.ts';
import { plural } from '../../schema/words.ts';
import { writeAtomically } from '../../store/system/disk.ts';
import { type Define, examples, type JsonOption, repeatable } from '../command.ts';
import { contentJson, printContent } from '../content.ts';
import { printJson, printNotes } from '../output.ts';
import { renderSecrets } from '../render/secrets.ts';

export const define: Define = (command) => {
  command
    .argument('<file>', 'the file, or "-" for standard input')
    .option('-o, --output <file>', 'write the masked copy here; it may be the file itself')
    .option('--from <dir>', "learn a run's secrets first, and mask their copies too")
    .option(
      '--secret-env <name>',
      'mask the value of this variable, as well as $PROBE_WALLET_KEY (repeatable)',
      repeatable,
    )
    .option('--waive <fingerprint>', 'leave a finding that is not a secret (repeatable)', repeatable)
    .addHelpText(
      'after',
      examples(
        'probeseal redact 01-signup.json',
        'probeseal redact runs/acme/transcript.md --from runs/acme -o runs/acme/transcript.md',
        'curl -v https://api.acme.test/v1/me 2>&1 | probeseal redact -',
      ),
    )
    .action(async (file: string, options: RedactFileOptions & JsonOption & { output?: string }) => {
      const { output, json } = options;
      const { content, ...report } = await redactFile(file, options);
      if (output !== undefined) await writeAtomically(output, content.chunks(), { replace: true });
      if (json)
        return printJson({ ...report, ...(output === undefined ? await contentJson(file, content) : { output }) });
      if (output === undefined) await printContent(file, content);
      const written = output === undefined ? [] : [`wrote ${output}, with ${plural(report.masks, 'value')} masked`];
      printNotes([...renderSecrets(report, 'masked'), ...written]);
    });
};
