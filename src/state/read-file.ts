// Reads a file as text, or throws with the reason why not.
import { LIMITS } from '../compiler/syntax/limits.ts';
import { hasSeveralBanners } from '../compiler/syntax/log/recognise.ts';
import { requireText } from '../compiler/syntax/require-text.ts';
import { MAX_UNPACKED_BYTES } from '../link/packed-text.ts';
import { withProgress } from './long-log.ts';

export async function readFile(file: File): Promise<string> {
  if (file.size > LIMITS.log)
    throw new Error('it is larger than the limit of 256 MB for a log, and 16 MB for other text');
  const head = requireText(await file.slice(0, MAX_UNPACKED_BYTES).text());
  if (file.size <= MAX_UNPACKED_BYTES) return head;
  if (!hasSeveralBanners(head)) throw new Error('it is larger than the limit of 16 MB, and is not a compiler’s log');
  return withProgress(`Reading ${file.name}`, (onProgress) => {
    const reader = new FileReader();
    reader.onprogress = ({ loaded }) => onProgress(loaded / file.size);
    reader.readAsText(file);
    return new Promise((resolve, reject) => {
      reader.onload = () => resolve(reader.result as string);
      reader.onerror = () => reject(reader.error!);
    });
  });
}
