import { describe, expect, it } from 'vitest';
import { readMir } from '../syntax/mir/read.ts';
import { createSubtarget } from '../target/subtarget.ts';
import { knownBits, signBitCount } from './known-bits.ts';

const target = createSubtarget({ cpu: 'gfx900' });

const SOURCE = `name: facts
stack:
  - { id: 0, size: 64, alignment: 16 }
body: |
  bb.0:
    %any:_(s32) = COPY $vgpr0
    %two:_(s32) = G_CONSTANT i32 2
    %id:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.workitem.id.x)
    %scaled:_(s32) = G_SHL %id, %two
    %slot:_(p5) = G_FRAME_INDEX %stack.0
    %element:_(p5) = G_PTR_ADD %slot, %scaled
    %byte:_(s32) = G_SEXTLOAD %element :: (load (s8), addrspace 5)
    %size:_(s32) = G_ABS %byte
    %either:_(s32) = G_OR %any, %two
`;
const fn = readMir(SOURCE, target).functions[0].fn!;

describe('facts of registers', () => {
  it.each([
    ['scaled', 0xfffff003n, 0n, 20],
    ['slot', 0xfffe000fn, 0n, 15],
    ['element', 0xfffc0003n, 0n, 14],
    ['byte', 0n, 0n, 25],
    ['size', 0xffffff00n, 0n, 24],
    ['either', 0n, 2n, 1],
  ])('%s', (label, zeros, ones, signBits) => {
    const register = fn.registers.find((each) => each.label === label)!;
    expect(knownBits(register, target)).toMatchObject({ zeros, ones });
    expect(signBitCount(register, target)).toBe(signBits);
  });
});
