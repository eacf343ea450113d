// Random straight-line code that is thick with dependences of every kind. For gfx906.

const HEADER = `---
name: NAME
legalized: true
regBankSelected: true
selected: true
tracksRegLiveness: true
machineFunctionInfo:
  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'
  stackPtrOffsetReg: '$sgpr32'
stack:
  - { id: 0, size: 8, alignment: 4 }
body: |
  bb.0:
    liveins: $sgpr4, $sgpr5, $vgpr0_vgpr1, $vgpr2_vgpr3, $vgpr4, $vgpr5, $vgpr6
`;

const SCRATCH = '%stack.0, $sgpr0_sgpr1_sgpr2_sgpr3, 0';

/** The same choices give the same function, and fewer or smaller choices give a simpler one. */
export function tangledProgram(choices: readonly number[], name = 'generated'): string {
  const lines: string[] = [];
  let [position, registerCount] = [0, 0];
  const below = (limit: number): number => (choices[position++] ?? 0) % limit;
  const pick = <Item>(items: readonly Item[]): Item => items[items.length - 1 - below(Math.min(items.length, 10))];
  const define = (registerClass: string, text: string): string => {
    lines.push(`%${registerCount}:${registerClass} = ${text}`);
    return `%${registerCount++}`;
  };
  const scalars = ['$sgpr4', '$sgpr5'].map((source) => define('sreg_32', `COPY ${source}`));
  const pointers = ['$vgpr0_vgpr1', '$vgpr2_vgpr3'].map((source) => define('vreg_64', `COPY ${source}`));
  const [shared, ...vectors] = ['$vgpr4', '$vgpr5', '$vgpr6'].map((source) => define('vgpr_32', `COPY ${source}`));
  const addScalar = (text: string): number => scalars.push(define('sreg_32', text));
  const addVector = (text: string): number => vectors.push(define('vgpr_32', text));
  const access = (kind: string, space: number): string =>
    `implicit $exec :: (${below(8) ? '' : 'volatile '}${kind} (s32), addrspace ${space})`;
  const flat = (kind: string): string => `implicit $exec, implicit $flat_scr :: (${kind} (s32))`;
  const slot = (offset: number, kind: string): string =>
    `${SCRATCH}, ${offset}, 0, 0, implicit $exec :: (${kind} %stack.0 + ${offset}, addrspace 5)`;
  const storeInSlot = (offset: number): number =>
    lines.push(`BUFFER_STORE_DWORD_OFFEN ${pick(vectors)}, ${slot(offset, 'store (s32) into')}`);
  const compare = (): number => lines.push(`S_CMP_LT_U32 ${pick(scalars)}, ${pick(scalars)}, implicit-def $scc`);
  const mask = (): number =>
    lines.push(`V_CMP_LT_U32_e32 ${pick(vectors)}, ${pick(vectors)}, implicit-def $vcc, implicit $exec`);
  const setLane = (): number => lines.push(`$m0 = S_MOV_B32 ${below(4)}`);
  const retire = (): string => (vectors.length > 3 ? `killed ${vectors.splice(-2, 1)[0]}` : vectors[0]);

  const statements = [
    () => addVector(`V_SUB_U32_e64 ${pick(vectors)}, ${pick(vectors)}, 0, implicit $exec`),
    () => addVector(`V_ADD_U32_e64 ${pick(scalars)}, ${retire()}, 0, implicit $exec`),
    () => addVector(`COPY ${pick(scalars)}`),
    () => addVector(`GLOBAL_LOAD_DWORD ${pick(pointers)}, ${4 * below(2)}, 0, ${access('load', 1)}`),
    () => addVector(`FLAT_LOAD_DWORD ${pick(pointers)}, ${4 * below(2)}, 0, ${flat('load')}`),
    () => addVector(`DS_READ_B32_gfx9 ${shared}, ${4 * below(2)}, 0, ${access('load', 3)}`),
    () => addVector(`BUFFER_LOAD_DWORD_OFFEN ${slot(4 * below(2), 'load (s32) from')}`),
    () =>
      lines.push(`GLOBAL_STORE_DWORD ${pick(pointers)}, ${pick(vectors)}, ${4 * below(2)}, 0, ${access('store', 1)}`),
    () => lines.push(`FLAT_STORE_DWORD ${pick(pointers)}, ${pick(vectors)}, ${4 * below(2)}, 0, ${flat('store')}`),
    () => lines.push(`DS_WRITE_B32_gfx9 ${shared}, ${pick(vectors)}, ${4 * below(2)}, 0, ${access('store', 3)}`),
    () => storeInSlot(4 * below(2)),
    () => addVector(`DS_ADD_RTN_U32_gfx9 ${shared}, ${pick(vectors)}, 0, 0, ${access('load store monotonic', 3)}`),
    () => lines.push('S_BARRIER'),
    compare,
    () => addScalar(`S_CSELECT_B32 ${pick(scalars)}, ${below(60)}, implicit $scc`),
    () => {
      addScalar(`S_ADD_I32 ${pick(scalars)}, ${pick(scalars)}, implicit-def dead $scc`);
      compare();
    },
    mask,
    () => addVector(`V_CNDMASK_B32_e32 ${pick(vectors)}, ${pick(vectors)}, implicit $vcc, implicit $exec`),
    setLane,
    () => addScalar('S_MOV_B32 $m0'),
    () => {
      const saved = define(
        'sreg_64',
        'S_AND_SAVEEXEC_B64 5, implicit-def $exec, implicit-def dead $scc, implicit $exec',
      );
      lines.push(`GLOBAL_STORE_DWORD ${pick(pointers)}, ${pick(vectors)}, 8, 0, ${access('store', 1)}`);
      lines.push(`$exec = S_MOV_B64 ${saved}`);
      compare();
    },
  ];
  for (const start of [compare, mask, setLane, () => storeInSlot(0), () => storeInSlot(4)]) start();
  while (position < choices.length) statements[below(statements.length)]();
  const mix = (sum: string, value: string): string =>
    define('vgpr_32', `V_XAD_U32_e64 ${sum}, 21, ${value}, implicit $exec`);
  lines.push(`$vgpr0 = COPY ${[...vectors, ...scalars].reduce(mix)}`, 'S_ENDPGM 0, implicit $vgpr0');
  return `${HEADER.replace('NAME', name)}    ${lines.join('\n    ')}\n...\n`;
}
