// The example gallery. Its files are fixtures too: each has llc's answers beside it.

export interface Example {
  /** Its file's name, without the extension. */
  readonly id: string;
  readonly title: string;
  readonly family: string;
  readonly summary: string;
  readonly source: string;
}

const SOURCES = import.meta.glob<string>('./sources/*.{mir,ll}', { query: '?raw', import: 'default', eager: true });

type Entry = readonly [id: string, title: string, summary: string];

const GALLERY: Readonly<Record<string, readonly Entry[]>> = {
  'Start here': [['tour', 'A table lookup, through every stage', 'From generic MIR to real moves.']],
  Legalization: [
    ['wide-add', '64-bit and 8-bit adds', 'Narrowing and widening to the sizes that the hardware has.'],
    ['divide', 'Integer division', 'One instruction becomes a reciprocal and two corrections.'],
  ],
  '16-bit image loads': [
    ['image-packed', 'Packed and unpacked texels', 'Four halves take two registers or four, by GPU.'],
    ['image-status', 'A texel with its status word', 'TFE adds a register, and the dmask drops one channel.'],
  ],
  'Register banks': [
    ['fma-banks', 'FMA with repair copies', 'Uniform operands are copied to VGPRs.'],
    ['mixed-banks', 'Uniform, then divergent', 'Where a chain moves from the scalar unit to the vector unit.'],
    ['waterfall', 'A waterfall loop', 'A divergent descriptor where the hardware needs a uniform one.'],
    ['divergent-branch', 'A boolean across a divergent branch', 'Lane masks and the uniformity-based selector.'],
  ],
  'Scalar loads': [
    ['load-offsets', 'Offsets across generations', 'An immediate, a literal, an SGPR or a 64-bit add.'],
    ['load-uniform', 'Why is my load not scalar?', 'The memory operand decides, not the register.'],
    ['load-rejected', 'A load that LLVM cannot select', 'What a failure leaves behind.'],
  ],
  'Indirect indexing': [
    ['insert-vgpr', 'Insert into a VGPR tuple', 'GPR_IDX or MOVREL, by GPU.'],
    ['insert-offset', 'Insert at index + 2', 'The constant folds into the sub-register.'],
  ],
  Selection: [['folds', 'Folds across instructions', 'Shift-and-add, source modifiers and an address offset.']],
  'Tuple copies': [
    ['copy-overlap', 'Overlapping VGPR tuples', 'The moves must run backwards.'],
    ['copy-sgpr', 'SGPR pairs, then SGPRs to VGPRs', '64-bit moves where both sides are aligned.'],
  ],
  'Whole kernels': [
    ['kernel-blend', 'Blend two images', 'Kernel arguments, addresses and float4 tuples.'],
    ['kernel-collatz', 'Collatz steps', 'A loop that lanes leave at different times.'],
    ['kernel-matrices', '4x4 matrix product', 'Register pressure that costs waves.'],
  ],
};

/** The first is the one that the page opens with. */
export const EXAMPLES: readonly Example[] = Object.entries(GALLERY).flatMap(([family, entries]) =>
  entries.map(([id, title, summary]) => {
    const source = SOURCES[`./sources/${id}.mir`] ?? SOURCES[`./sources/${id}.ll`];
    return { id, title, family, summary, source };
  }),
);

const IR_FILES = import.meta.glob<string>('./ir/*.{ll,cl}', { query: '?raw', import: 'default' });

/** Their text is fetched when one is opened. scripts/compile-example-ir.ts makes it from the source beside it. */
export const IR_KERNELS: readonly Omit<Example, 'source'>[] = [
  ['escape', 'Mandelbrot escape time', 'A divergent branch and a divergent loop, which Prepare structures.'],
  ['transpose', 'Transpose through LDS', 'A tile in local memory, and a barrier between its writes and reads.'],
  ['polynomial', 'A polynomial', 'A loop that all lanes leave together, so the EXEC mask stays as it is.'],
  ['blocks', 'A block product', 'Schedule interleaves four sums with their loads, and wins three waves.'],
].map(([id, title, summary]) => ({ id, title, summary, family: 'Kernels from LLVM IR' }));

const RECORDED = import.meta.glob<string>('./recorded/*.br', { import: 'default' });
const RECORDED_KERNELS = import.meta.glob<string>('./recorded/*.cl', { query: '?raw', import: 'default' });

/** Likewise fetched. scripts/record-examples.ts records them. */
const RECORDINGS: readonly Omit<Example, 'source'>[] = [
  ['run-scheduler', 'The scheduler wins a wave', 'A log of llc: reordering shortens lives, and more waves fit.'],
  ['run-spills', 'A kernel that spills', 'A log of llc: more is live than the register budget holds.'],
  ['run-assembly', 'An assembly file', 'The final code of a kernel, with its source lines.'],
].map(([id, title, summary]) => ({ id, title, summary, family: 'Recorded runs of LLVM 22' }));

export const isRecording = (id: string): boolean => RECORDINGS.some((each) => each.id === id);

/** All that the gallery lists. */
export const LISTED_EXAMPLES = [...EXAMPLES, ...IR_KERNELS, ...RECORDINGS];

export async function loadExample(id: string): Promise<{ source: string; file: { path: string; text: string } }> {
  const path = `${id.replace(/^run-/, '')}.cl`;
  const [source, text] = await Promise.all(
    isRecording(id)
      ? [RECORDED[`./recorded/${id}.br`](), RECORDED_KERNELS[`./recorded/${path}`]()]
      : [IR_FILES[`./ir/${id}.ll`](), IR_FILES[`./ir/${path}`]()],
  );
  return { source, file: { path, text } };
}
