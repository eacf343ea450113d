// Functions whose size is in their control flow.

const asFunction = (lines: readonly string[]): string =>
  `---\nname: bench\ntracksRegLiveness: true\nbody: |\n${lines.map((line) => `  ${line}\n`).join('')}...\n`;

/** Loops, one inside the other. All carry one counter and one sum, so that any depth fits in the registers. */
export function nestedLoops(depth: number): string {
  const levels = Array.from({ length: depth }, (_, index) => index + 1);
  const latchOf = (level: number): number => 2 * depth + 1 - level;
  return asFunction([
    'bb.0:',
    '  liveins: $sgpr0, $vgpr0',
    '  %bound:_(s32) = COPY $sgpr0',
    '  %sum0:_(s32) = COPY $vgpr0',
    '  %i0:_(s32) = G_CONSTANT i32 0',
    '  %one:_(s32) = G_CONSTANT i32 1',
    ...levels.flatMap((level) => [
      `bb.${level}:`,
      `  %i${level}:_(s32) = G_PHI %i${level - 1}, %bb.${level - 1}, %next${level}, %bb.${latchOf(level)}`,
      `  %sum${level}:_(s32) = G_PHI %sum${level - 1}, %bb.${level - 1}, %total, %bb.${latchOf(level)}`,
    ]),
    `  %total:_(s32) = G_ADD %sum${depth}, %one`,
    ...levels
      .toReversed()
      .flatMap((level) => [
        `bb.${latchOf(level)}:`,
        `  %next${level}:_(s32) = G_ADD ${level === depth ? `%i${level}` : `%next${level + 1}`}, %one`,
        `  %more${level}:_(s1) = G_ICMP intpred(slt), %next${level}, %bound`,
        `  G_BRCOND %more${level}, %bb.${level}`,
        `  G_BR %bb.${latchOf(level) + 1}`,
      ]),
    `bb.${latchOf(0)}:`,
    '  $vgpr0 = COPY %total',
    '  SI_RETURN implicit $vgpr0',
  ]);
}

/** `count` values that are all live across `count` blocks. */
export function longLivedValues(count: number): string {
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  return asFunction([
    'bb.0:',
    '  liveins: $vgpr0',
    '  %value0:_(s32) = COPY $vgpr0',
    ...numbers.map((number) => `  %value${number}:_(s32) = G_MUL %value${number - 1}, %value0`),
    ...numbers.flatMap((number) => [`bb.${number}:`, `  G_BR %bb.${number + 1}`]),
    `bb.${count + 1}:`,
    '  %sum0:_(s32) = COPY %value0',
    ...numbers.map((number) => `  %sum${number}:_(s32) = G_ADD %sum${number - 1}, %value${number}`),
    `  $vgpr0 = COPY %sum${count}`,
    '  SI_RETURN implicit $vgpr0',
  ]);
}
