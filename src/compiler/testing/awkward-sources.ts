// Sources that are hard to export: llc would trip over the rest of the file, or a tool would act on a name.

const ADD = ['%0:_(s32) = COPY $vgpr0', '%1:_(s32) = G_ADD %0, %0', '$vgpr0 = COPY %1'];

function functionOf(name: string, lines: readonly string[] = ADD): string {
  return `---\nname: ${JSON.stringify(name)}\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}...\n`;
}

const addressOf = (symbol: string): string[] => [`%0:_(p0) = G_GLOBAL_VALUE ${symbol}`, '$vgpr0_vgpr1 = COPY %0'];

export const WITH_NEIGHBOURS = `--- |
  $shared = comdat any
  @table = addrspace(1) global [1 x ptr] [ptr @shared]
  @unused = addrspace(1) global i32 0
  @other_name = hidden alias void (), ptr @shared
  define void @first() #0 { ret void }
  define internal void @local(ptr byref({ i32 }) %p) #1 !note !0 {
  define:
    ret void ; @unused
  }
  define linkonce_odr void @shared() unnamed_addr comdat {
    ret void
  }
  define void @"größe"() { ret void }
  define void @by_alias() { ret void }
  define void @by_table() { ret void }
  attributes #0 = { nounwind }
  attributes #1 = { noinline }
  !0 = !{}
...
${functionOf('first', addressOf('@local'))}${functionOf('local', addressOf('@shared'))}${functionOf('shared')}${functionOf('größe')}${functionOf('by_alias', addressOf('@other_name'))}${functionOf('by_table', ['%0:_(p1) = G_GLOBAL_VALUE @table', '$vgpr0_vgpr1 = COPY %0'])}`;

export const BESIDE_A_REJECTION =
  functionOf('good') +
  functionOf('rejected', ['%0:_(s128) = G_IMPLICIT_DEF', '%1:_(s128) = G_FADD %0, %0', 'S_ENDPGM 0, implicit %1']);

export const TWO_SHADERS = `define amdgpu_ps float @shader(float %x, float %unused) {
  ret float %x
}
define amdgpu_ps float @broken(float %x) {
  %y = call float @missing(float %x)
  ret float %y
}
declare float @missing(float)
`;

export const WAVE32_COMPARE = `# RUN: llc -mtriple=amdgcn -mcpu=gfx1030 -run-pass=postrapseudos %s -o -
${functionOf('f', ['V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def $vcc_lo, implicit $exec', '$vgpr1 = COPY $vgpr0'])}`;

export const NAMES = [
  "it's",
  'a  b',
  '$(false) `false` \\',
  'RUN: false',
  'XFAIL: *',
  'CHECK: x',
  'CHECK-NOT: bb',
  '[[x]] {{y}} {',
  '%s',
  'two\nEOF\nlines',
  'größe 😀',
  '123',
];

export const ODDLY_NAMED = NAMES.map((name) => functionOf(name)).join('');

export const ODD_OPERANDS = functionOf('f', [
  '%0:vgpr_32 = COPY $vgpr0',
  'INLINEASM &"; RUN: false CHECK: [[[x]] {{{y}} %0 !1", 1',
  'S_ENDPGM 0, implicit %0',
]);
