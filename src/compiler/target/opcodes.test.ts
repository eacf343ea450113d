import { describe, expect, it } from 'vitest';
import { intrinsicInfo } from './intrinsics.ts';
import { isAvailable, opcodeInfo, opcodeNames, operandClass, operandIndex } from './opcodes.ts';
import { EXEC, MODE, SCC } from './physical-registers.ts';
import { createSubtarget } from './subtarget.ts';

const on = (cpu) => createSubtarget({ cpu });

describe('opcodes', () => {
  it('decodes every name that it lists, and no other', () => {
    expect(opcodeNames().filter((name) => opcodeInfo(name)?.name !== name)).toEqual([]);
    expect(['V_ADD_F32', 'V_ADD_F32_e65', '_', ''].map(opcodeInfo)).toEqual(Array(4).fill(undefined));
  });

  it('has implicit operands, ties and traits', () => {
    expect(opcodeInfo('S_ADD_U32')).toMatchObject({ defCount: 1, SALU: true, VALU: false, implicitDefs: [SCC] });
    const fmac = opcodeInfo('V_FMAC_F32_e64');
    expect(fmac.implicitUses).toEqual([MODE, EXEC]);
    expect(fmac.operands[operandIndex(fmac.name, 'src2')].tiedTo).toBe(0);
    expect(opcodeInfo('G_LOAD').operands.map(({ typeIndex }) => typeIndex)).toEqual([0, 1]);
  });

  it('gives operand classes by wave size and alignment', () => {
    const classOf = (opcode, index, cpu) => operandClass(opcodeInfo(opcode), index, on(cpu)).name;
    expect(['gfx900', 'gfx1030'].map((cpu) => classOf('V_ADD_CO_U32_e64', 1, cpu))).toEqual(['sreg_64', 'sreg_32']);
    expect(['gfx900', 'gfx90a'].map((cpu) => classOf('GLOBAL_LOAD_DWORD', 1, cpu))).toEqual([
      'vreg_64',
      'vreg_64_align2',
    ]);
  });

  it('knows which generations can encode an opcode', () => {
    expect(['tahiti', 'gfx900'].map((cpu) => isAvailable('V_ADD3_U32_e64', on(cpu)))).toEqual([false, true]);
  });
});

describe('intrinsics', () => {
  it('knows effects, divergence and immediate arguments', () => {
    expect(intrinsicInfo('llvm.amdgcn.workitem.id.x')).toMatchObject({
      isSourceOfDivergence: true,
      hasSideEffects: false,
    });
    expect(intrinsicInfo('llvm.amdgcn.readfirstlane')).toMatchObject({ isAlwaysUniform: true, isConvergent: true });
    expect(intrinsicInfo('llvm.amdgcn.ds.swizzle').immediateArguments).toEqual([1]);
    expect(intrinsicInfo('llvm.x86.rdtsc')).toBeUndefined();
  });
});
