// Runs of the real compiler, which `scripts/record-examples.ts` records. They are fetched when picked.

export interface Recording {
  readonly id: string;
  readonly title: string;
  readonly family: string;
  readonly summary: string;
  load(): Promise<{ output: string; source: { path: string; text: string } }>;
}

const OUTPUTS = import.meta.glob<string>('./recorded/*.br', { import: 'default' });
const KERNELS = import.meta.glob<string>('./recorded/*.cl', { query: '?raw', import: 'default' });

const GALLERY = [
  ['run-scheduler', 'The scheduler wins a wave', 'A log of llc: reordering shortens lives, and more waves fit.'],
  ['run-spills', 'A kernel that spills', 'A log of llc: more is live than the register budget holds.'],
  ['run-assembly', 'An assembly file', 'The final code of a kernel, with its source lines.'],
];

export const RECORDINGS: readonly Recording[] = GALLERY.map(([id, title, summary]) => ({
  id,
  title,
  summary,
  family: 'Recorded runs of LLVM 22',
  async load() {
    const path = `${id.replace('run-', '')}.cl`;
    const [output, text] = await Promise.all([OUTPUTS[`./recorded/${id}.br`](), KERNELS[`./recorded/${path}`]()]);
    return { output, source: { path, text } };
  },
}));
