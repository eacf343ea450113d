/** A one-function file. `body` starts in `bb.0`, and may go on to further blocks. */
export function mir(run: string, body: string, { name = 'subject', flags = [] as string[] } = {}): string {
  const lines = body
    .trim()
    .split('\n')
    .map((line) => line.trim());
  const indented = lines.map((line) => (line.startsWith('bb.') ? '  ' : '    ') + line).join('\n');
  const header = [`name: ${name}`, 'tracksRegLiveness: true', ...flags.map((flag) => `${flag}: true`)].join('\n');
  return `# RUN: llc -mtriple=amdgcn ${run} %s -o -\n---\n${header}\nbody: |\n  bb.0:\n${indented}\n...\n`;
}

const READY_TO_SELECT = { flags: ['legalized', 'regBankSelected'] };

export const INSERT = mir(
  '-mcpu=fiji -run-pass=instruction-select',
  `liveins: $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, $sgpr5
   %vector:sgpr(<4 x s32>) = COPY $sgpr0_sgpr1_sgpr2_sgpr3
   %element:sgpr(s32) = COPY $sgpr4
   %index:sgpr(s32) = COPY $sgpr5
   %result:sgpr(<4 x s32>) = G_INSERT_VECTOR_ELT %vector, %element, %index
   S_ENDPGM 0, implicit %result`,
  READY_TO_SELECT,
);

export const SCALAR_LOAD = mir(
  '-mcpu=tahiti -run-pass=instruction-select',
  `liveins: $sgpr0_sgpr1
   %base:sgpr(p4) = COPY $sgpr0_sgpr1
   %offset:sgpr(s64) = G_CONSTANT i64 1024
   %address:sgpr(p4) = G_PTR_ADD %base, %offset
   %pair:sgpr(s64) = G_LOAD %address :: (load (s64), addrspace 4)
   S_ENDPGM 0, implicit %pair`,
  READY_TO_SELECT,
);

export const FMA = mir(
  '-mcpu=gfx900 -run-pass=regbankselect',
  `liveins: $sgpr0, $sgpr1, $vgpr0
   %a:_(s32) = COPY $sgpr0
   %b:_(s32) = COPY $sgpr1
   %c:_(s32) = COPY $vgpr0
   %sum:_(s32) = G_FMA %a, %b, %c
   S_ENDPGM 0, implicit %sum`,
  { name: 'multiply_add', flags: ['legalized'] },
);

export const OVERLAPPING_COPY = mir(
  '-mcpu=gfx900 -run-pass=postrapseudos',
  `liveins: $vgpr0_vgpr1_vgpr2
   $vgpr1_vgpr2_vgpr3 = COPY killed $vgpr0_vgpr1_vgpr2
   S_ENDPGM 0, implicit $vgpr1_vgpr2_vgpr3`,
  { name: 'shift' },
);

export const IMAGE_LOAD = `; RUN: llc -global-isel -mtriple=amdgcn -mcpu=tonga -stop-after=legalizer %s -o -
define amdgpu_ps <2 x half> @texel(<8 x i32> inreg %image, i32 %s, i32 %t) {
  %texel = call <2 x half> @llvm.amdgcn.image.load.2d.v2f16.i32(i32 3, i32 %s, i32 %t, <8 x i32> %image, i32 0, i32 0)
  ret <2 x half> %texel
}
`;

/** Forty VGPRs are live at the first S_NOP, which on gfx900 allows six waves. */
export const PRESSURE = mir(
  '-mcpu=gfx900 -run-pass=none',
  `%wide:vreg_1024 = IMPLICIT_DEF
   %narrow:vreg_256 = IMPLICIT_DEF
   S_NOP 0, implicit %wide, implicit %narrow
   %late:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
   S_ENDPGM 0, implicit %late`,
);

export const BRANCH = mir(
  '-mcpu=gfx900 -run-pass=none',
  `successors: %bb.1, %bb.2
   liveins: $vgpr0
   %x:_(s32) = COPY $vgpr0
   %zero:_(s32) = G_CONSTANT i32 0
   %test:_(s1) = G_ICMP intpred(eq), %x, %zero
   G_BRCOND %test, %bb.2
   G_BR %bb.1
   bb.1:
   successors: %bb.2
   S_NOP 1
   bb.2:
   S_ENDPGM 0`,
);

export function chainOfAdds(count: number): string {
  const adds = Array.from(
    { length: count },
    (_, index) => `%${index + 1}:_(s32) = G_ADD %${index}, %${Math.max(0, index - 5)}`,
  );
  const body = ['liveins: $vgpr0', '%0:_(s32) = COPY $vgpr0', ...adds, `S_ENDPGM 0, implicit %${count}`];
  return mir('-mcpu=gfx900 -run-pass=legalizer,regbankselect,instruction-select', body.join('\n'));
}
