import { describe, expect, it } from 'vitest';
import {
  findPhysicalRegister,
  isRetiredTuple,
  physicalRegister,
  shortName,
  subRegisterOf,
  tuple,
  VCC,
  VCC_HI,
} from './physical-registers.ts';
import {
  baseClassOf,
  classContains,
  classOnBank,
  commonSubclass,
  matchingSuperClass,
  membersOf,
  registerClass,
  subRegisterClass,
} from './register-classes.ts';
import { composeSubRegisters, HI16, subRegisterAt, subRegisterIndexByNumber } from './sub-registers.ts';
import { createSubtarget } from './subtarget.ts';

describe('physical registers', () => {
  it('interns tuples', () => {
    expect(findPhysicalRegister('vgpr3_vgpr4')).toBe(tuple('vgpr', 3, 2));
    expect(['sgpr4_sgpr5_sgpr6_sgpr7', 'vgpr3_hi16', 'vcc_lo'].map(physicalRegister).map(shortName)).toEqual([
      's[4:7]',
      'v3.h',
      'vcc_lo',
    ]);
  });

  it.each(['sgpr1_sgpr2', 'sgpr106', 'vgpr0_vgpr2', 'vgpr01', 'vgpr0_lo16_lo16', 'constructor'])(
    'has no $%s',
    (name) => {
      tuple('sgpr', 1, 2);
      expect(findPhysicalRegister(name)).toBeUndefined();
    },
  );

  it('keeps the odd-aligned 96-bit tuples of older LLVM', () => {
    const retired = physicalRegister('sgpr1_sgpr2_sgpr3');
    expect([isRetiredTuple(retired), baseClassOf(retired).name]).toEqual([true, 'sreg_96']);
  });

  it('finds parts that exist', () => {
    expect(subRegisterOf(VCC, subRegisterAt(1))).toBe(VCC_HI);
    expect(subRegisterOf(tuple('vgpr', 0, 4), subRegisterAt(1, 2))).toBe(tuple('vgpr', 1, 2));
    expect(subRegisterOf(tuple('sgpr', 0, 4), subRegisterAt(1, 2))).toBeUndefined();
  });
});

describe('sub-register indices', () => {
  it("have LLVM's numbers and names", () => {
    expect([3, 4, 11].map((number) => subRegisterIndexByNumber(number).name)).toEqual(['sub0', 'sub0_sub1', 'sub1']);
    expect(subRegisterAt(1, 7).name).toMatch(/^sub1_lo16_sub1_hi16_sub2_lo16/);
    expect(composeSubRegisters(subRegisterAt(2, 2), HI16).name).toBe('sub2_hi16');
  });
});

describe('register classes', () => {
  it('know their members', () => {
    expect(membersOf(registerClass('sgpr_128')).slice(0, 2).map(shortName)).toEqual(['s[0:3]', 's[4:7]']);
    expect(classContains(registerClass('vreg_64_align2'), tuple('vgpr', 1, 2))).toBe(false);
    expect(classContains(registerClass('sreg_64_xexec'), VCC)).toBe(true);
  });

  it('relate to one another', () => {
    expect(commonSubclass(registerClass('vs_32'), registerClass('av_32')).name).toBe('vgpr_32');
    expect(commonSubclass(registerClass('sreg_32'), registerClass('vgpr_32'))).toBeUndefined();
    expect(subRegisterClass(registerClass('sgpr_256'), subRegisterAt(2, 2)).name).toBe('sgpr_64');
    expect(
      matchingSuperClass(registerClass('vreg_128'), registerClass('vreg_64_align2'), subRegisterAt(0, 2)).name,
    ).toBe('vreg_128_align2');
  });

  it('depend on the GPU', () => {
    const names = ['gfx900', 'gfx90a'].map((cpu) => classOnBank('vgpr', 64, createSubtarget({ cpu })).name);
    expect(names).toEqual(['vreg_64', 'vreg_64_align2']);
  });
});
