/** A service may write to its user in another language. There, only a label and then its value are understood. */
import { platform } from '#platform';
import { toUtf8 } from '../../schema/bytes.ts';
import { cuedRule } from '../cues.ts';
import type { Detector } from '../hit.ts';
import { unnamedHitAt } from './label.ts';
import type { NameKind } from './names.ts';

/** As a layer holds it: one character for each byte. */
const inBytes = (text: string): string => platform.latin1(toUtf8(text));

function labelled(kind: NameKind, list: string): Detector {
  const names = inBytes(list).split(', ');
  const pattern = new RegExp(
    `(?<![a-z])(?:${names.join('|')})(?: [a-z\\x80-\\xff]{1,16}){0,3}(?: ?["']?[:=]| (?:es|est|ist|is|lautet) |${inBytes('：')})\\s{0,8}`,
    'iy',
  );
  return cuedRule(names, pattern, (text, { 0: label, index: start }) => {
    const end = start + label.length;
    // A word that makes the key public, or names its id, is much the same in each of these languages.
    if (/p.{1,2}bb?li[cq]|ffentlich|\bid\b/i.test(text.slice(Math.max(0, start - 16), end))) return undefined;
    return unnamedHitAt(text, end, kind);
  });
}

export const foreignLabels = [
  labelled(
    'password',
    'contraseña, senha, kennwort, wachtwoord, lösenord, hasło, пароль, Пароль, 密码, パスワード, 비밀번호',
  ),
  labelled(
    'likely',
    "clé API, clé d'API, clé secrète, jeton, clave API, clave de API, clave secreta, chave de API, chave secreta, chiave API, API-Schlüssel, Zugangsschlüssel, API-sleutel, API-nyckel, ключ API, API-ключ, токен, API密钥, API 密钥, APIキー, トークン, API 키",
  ),
];
