// The symbolic operand of S_DELAY_ALU, such as `.id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1`.

function dependency(code: number): string {
  if (code === 0) return 'NONE';
  if (code < 5) return `VALU_DEP_${code}`;
  return code < 8 ? `TRANS32_DEP_${code - 4}` : `SALU_CYCLE_${code - 8}`;
}

function skip(code: number): string {
  return ['SAME', 'NEXT'][code] ?? `SKIP_${code - 1}`;
}

export function delayText(value: number): string {
  const first = `.id0_${dependency(value & 15)}`;
  if ((value & 0x7f0) === 0) return first;
  return `${first}_skip_${skip((value >> 4) & 7)}_id1_${dependency((value >> 7) & 15)}`;
}

export function parseDelayText(text: string): number | undefined {
  const [, first, gap = 'SAME', second = 'NONE'] = /^\.id0_(\w+?)(?:_skip_(\w+?)_id1_(\w+))?$/.exec(text) ?? [];
  const codes = [...Array(16).keys()];
  const [low, middle, high] = [
    codes.map(dependency).indexOf(first),
    codes.slice(0, 8).map(skip).indexOf(gap),
    codes.map(dependency).indexOf(second),
  ];
  return Math.min(low, middle, high) < 0 ? undefined : low | (middle << 4) | (high << 7);
}
