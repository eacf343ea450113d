// One function in every form in which people paste it.
import fc from 'fast-check';

export const CODE = [
  'bb.0:',
  '  liveins: $vgpr0_vgpr1',
  '  %0:_(p1) = COPY $vgpr0_vgpr1',
  '  %1:_(s32) = G_LOAD %0 :: (load (s32), addrspace 1)',
  '  %2:_(s32) = G_ADD %1, %1',
  '  G_STORE %2, %0 :: (store (s32), addrspace 1)',
  '  S_ENDPGM 0',
];
export const BODY = CODE.map((line) => `  ${line}`).join('\n');
export const FILE = `---\nname: f\ntracksRegLiveness: true\nbody: |\n${BODY}\n...`;
export const DUMP = `# *** IR Dump Before Legalizer (legalizer) ***:
# Machine code for function f: IsSSA, NoPHIs, TracksLiveness
Function Live Ins: $sgpr4 in %9

${CODE.map((line, index) => `${index === 1 ? '' : `${16 * index}B`}\t${line.replace('%1, %1', '%1:_, %1:_')}`).join('\n')}

# End machine code for function f.`;

const eachLine =
  (change: (line: string) => string) =>
  (text: string): string =>
    text.split('\n').map(change).join('\n');

export const FORMS: Record<string, string> = {
  file: FILE,
  unmarked: FILE.slice(4, -4),
  body: BODY,
  margin: CODE.join('\n'),
  dump: DUMP,
};

export const EDITS: Record<string, (text: string) => string> = {
  remark: (text) => text.replace(/G_STORE.*/, '$&  <-- this one, I think'),
  pointer: (text) => text.replace(/G_STORE.*/, '$&\n    ^~~~'),
  tabs: (text) => text.replace(/^(?: {2})+/gm, (indent) => '\t'.repeat(indent.length / 2)),
  bytes: (text) => text.replace('(load (s32)', '(load 4'),
  address: (text) => text.replace(', addrspace', ', !tbaa <0x55a5ab93bf70>, addrspace'),
  newerTypes: (text) => text.replaceAll('(s32)', '(i32)'),
};

export const WRAPPERS: Record<string, (text: string) => string> = {
  fence: (text) => `G_ADD fails here:\n\`\`\`mir\n${text}\n\`\`\`\nNote: it worked in LLVM 19.`,
  prose: (text) => `Hi all,\n\n${text}\n\nS_ENDPGM is never reached. Any idea?`,
  quote: eachLine((line) => `> ${line}`),
  diff: (text) =>
    `--- a/f.mir\n+++ b/f.mir\n@@ -1,2 +1,9 @@\n-    KILL $vgpr0\n${eachLine((line) => `+${line}`)(text)}`,
  prompt: (text) => `$ cat f.mir\n${text}\n$ `,
};

export const SAVES: Record<string, (text: string) => string> = {
  trailing: eachLine((line) => `${line}  `),
  nonBreaking: (text) => text.replaceAll(' ', '\u00a0'),
  windows: (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
};

export const recipe = fc.record({
  form: fc.constantFrom(...Object.keys(FORMS)),
  edits: fc.subarray(Object.keys(EDITS)),
  wrappers: fc.shuffledSubarray(Object.keys(WRAPPERS), { maxLength: 3 }),
  saves: fc.subarray(Object.keys(SAVES)),
});

export function paste(
  { edits, wrappers, saves }: Record<'edits' | 'wrappers' | 'saves', string[]>,
  text: string,
): string {
  const steps = { ...EDITS, ...WRAPPERS, ...SAVES };
  return [...edits, ...wrappers, ...saves].reduce((sofar, name) => steps[name](sofar), text);
}
