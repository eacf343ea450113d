// Calls, frames, inline assembly and whole-wave code. Figures said to be llc's are from llc 22 -global-isel.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readSource } from '../../driver/source.ts';
import { check, llc, report } from '../../index.ts';
import { cloneFunction } from '../../mir/clone.ts';
import { withRegister } from '../../mir/operands.ts';
import { describeVerdict, Trials } from '../../run/check.ts';
import { execute } from '../../run/execute.ts';
import { Inputs } from '../../run/inputs.ts';
import { Signature } from '../../run/signature.ts';
import { tuple } from '../../target/physical-registers.ts';
import { createSubtarget } from '../../target/subtarget.ts';
import { checkAllocation } from '../../verify/allocation.ts';
import { allocateAndCheck } from './testing/check.ts';
import { selectedProgram } from './testing/programs.ts';

const moduleOf = (text) => `target triple = "amdgcn-amd-amdhsa"\n${text}`;

function compiled(text, cpu, passes = '-stop-after=instruction-select') {
  const { stdout, stderr, status } = llc([`-mcpu=${cpu}`, '-global-isel', passes], text);
  expect(status, stderr).toBe(0);
  const { functions, target } = readSource(stdout, { cpu });
  return { text: stdout, target, named: (name) => functions.find((each) => each.name === name)?.code.fn };
}

function allocated(ir, cpu = 'gfx900') {
  const { named, target } = compiled(moduleOf(ir), cpu);
  const result = allocateAndCheck(named('f'), target);
  expect(result.faults).toEqual([]);
  const trials = () => Trials.choose(named('f'), target, { count: 2, given: { seed: 3 }, callees: named });
  return {
    ...result,
    faultsOf: (fn) => checkAllocation(result.lowered, fn, target),
    verdictOn: (fn) => describeVerdict(trials().judge(fn, { overwritten: true, leftInRegisters: false })),
  };
}

function edited(fn, edit) {
  const copy = cloneFunction(fn);
  for (const instruction of copy.instructions) edit(instruction, copy);
  return copy;
}

const without = (fn, isLost) => edited(fn, (instruction, copy) => isLost(instruction) && copy.remove(instruction));

const figuresOf = (ir, cpu = 'gfx900') => report({ source: moduleOf(ir), cpu, functionName: 'f' }).functions[0];

function expectSameThroughout(ir, cpu) {
  const { stdout, status } = check([`-mcpu=${cpu}`], [{ name: 'f.ll', text: moduleOf(ir) }], {
    count: 1,
    given: { seed: 3 },
  });
  expect(status, stdout).toBe(0);
  expect(stdout).toMatch(/'f', Expand: same results .* 100% defined/);
}

const SQUARE = 'define i32 @square(i32 %x) {\n  %y = mul i32 %x, %x\n  ret i32 %y\n}\n';
const CALLER = `${SQUARE}define i32 @f(i32 %x, i32 %kept, i32 inreg %scale) {
  %y = call i32 @square(i32 %x)
  %sum = add i32 %y, %kept
  %product = mul i32 %sum, %scale
  ret i32 %product
}`;

describe('a call', () => {
  const { allocated: fn, faultsOf, verdictOn } = allocated(CALLER);

  it('finds its values in callee-saved registers, which the function saves', () => {
    const saved = fn.instructions.filter(({ opcode }) => opcode.startsWith('SI_SPILL') && !opcode.includes('RESTORE'));
    expect(saved.map((save) => save.register(save.opcode.includes('TO_VGPR') ? 1 : 0).name)).toEqual([
      ...['$vgpr41', '$sgpr30', '$sgpr31', '$sgpr34', '$vgpr40'],
    ]);
    expect(verdictOn(fn)).toMatch(/^same results/);
  });

  it('that destroys a live value is caught by both checks', () => {
    const broken = edited(fn, (instruction, copy) => {
      const moved = (each) => (each.register === tuple('vgpr', 40) ? withRegister(each, tuple('vgpr', 39)) : each);
      copy.setOperands(instruction, instruction.operands.map(moved));
    });
    expect(faultsOf(broken)).toEqual([expect.stringContaining('reads $vgpr39, which may not hold')]);
    expect(verdictOn(broken)).toMatch(/^differs .*v0/);
  });

  it.each(['$vgpr40', '$vgpr41', '$sgpr30', '$sgpr34'])('after which %s is not restored is caught by both', (name) => {
    const broken = without(fn, (each) => each.opcode.includes('RESTORE') && each.register(0).name === name);
    expect(faultsOf(broken)).toEqual([expect.stringContaining(`leaves ${name} changed`)]);
    expect(verdictOn(broken)).toContain(`the caller's ${name[1]}${name.slice(5)}`);
  });

  it.each(['gfx900', 'gfx942', 'gfx1100'])('keeps its meaning on %s', (cpu) => {
    expectSameThroughout(CALLER, cpu);
  });

  it('leaves alone the registers that hold values across it, when the callee is known', () => {
    const { text } = compiled(moduleOf(CALLER), 'gfx900');
    const { named } = compiled(text, 'gfx900', '-run-pass=allocate,postrapseudos');
    const mask = named('f').instructions.flatMap(({ operands }) => operands.flatMap((each) => each.text ?? []))[0];
    const written = named('square').instructions.flatMap(({ results }) => results.map(({ name }) => name));
    expect(mask).toContain('$vgpr1,');
    expect(written.filter((name) => mask.includes(`${name},`))).toEqual([]);
  });
});

it('generated functions keep their values and those of their callers, with calls all through them', () => {
  const CALL = '$sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, 0, csr_amdgpu';
  const programs = fc.array(fc.nat(1000), { minLength: 40, maxLength: 150, size: 'max' });
  const property = fc.property(programs, (choices) => {
    const text = selectedProgram(choices, createSubtarget({ cpu: 'gfx906' }))
      .replace(/^( *).* = (?:V_ADD|S_ADD_I32).*$/gm, (line, indent) => `${line}\n${indent}${CALL}`)
      .replace('S_ENDPGM 0,', 'SI_RETURN');
    const [{ code, target }] = readSource(text, { cpu: 'gfx906' }).functions;
    expect(allocateAndCheck(code.fn, target).faults).toEqual([]);
  });
  fc.assert(property, { seed: 6, numRuns: 8 });
});

describe('figures', () => {
  const kernel = (callee) => `define amdgpu_kernel void @f(ptr addrspace(1) %p) {
    %x = load volatile i32, ptr addrspace(1) %p
    call void ${callee}()
    store volatile i32 %x, ptr addrspace(1) %p
    ret void
  }`;
  const array = (type) => `%a = alloca ${type}, addrspace(5)\n  store volatile i32 1, ptr addrspace(5) %a`;
  const HEAVY = `define void @heavy() {\n  ${array('[5 x i32], align 4')}\n  call void asm "", "~{v69}"()\n  ret void\n}\n`;

  it("include the callee's registers and stack, as llc's do", () => {
    expect(figuresOf(HEAVY + kernel('@heavy'))).toMatchObject({ waves: 3, scratchBytes: 24, assumptions: [] });
    expect(figuresOf(HEAVY + kernel('@heavy')).vgprs).toBe(70);
  });

  it('say what they assume of a callee that is not at hand', () => {
    const { vgprs, scratchBytes, assumptions } = figuresOf(`${HEAVY}declare void @g()\n${kernel('@g')}`);
    expect([vgprs, scratchBytes]).toEqual([70, 0]);
    expect(assumptions).toEqual([expect.stringMatching(/^As in llc, 'g', which is not in this file, is taken/)]);
  });

  it.each([
    ['', 32],
    ['linkonce_odr', 41],
  ])('rest on what a callee uses only if no linker can replace it: "%s"', (linkage, least) => {
    const { vgprs } = figuresOf(`define ${linkage} void @g() {\n  ret void\n}\n${kernel('@g')}`);
    expect(vgprs - least).toBeOneOf([0, 1]);
  });

  it('come to an end with recursion', () => {
    const { problem, assumptions } = figuresOf(
      `${kernel('@g').replace('amdgpu_kernel void @f', 'void @g')}\n${kernel('@g')}`.replaceAll(
        '@g()',
        '@g(ptr addrspace(1) %p)',
      ),
    );
    expect([problem, assumptions]).toEqual([undefined, [expect.stringContaining('a recursive call')]]);
  });

  it.each([
    ['void', array('[5 x i32], align 4'), 24],
    ['amdgpu_kernel void', array('[128 x i32], align 16'), 528],
    ['void', array('[5 x i32], align 64'), 128],
    ['void', 'call void asm "", "~{v40},~{v41}"()', 12],
    ['void', 'call void asm "", "~{s34}"()', 8],
  ])("have llc's scratch size for %s with %s", (head, body, bytes) => {
    expect(figuresOf(`define ${head} @f() {\n  ${body}\n  ret void\n}`).scratchBytes).toBe(bytes);
  });
});

it('inline assembly keeps its ties, early clobbers and clobbers', () => {
  const { allocated: fn } = allocated(`define i32 @f(i32 %x, i32 %y) {
    %a = call i32 asm "v_add_u32 $0, $1, $2", "=v,0,v,~{v1}"(i32 %x, i32 %y)
    %b = call i32 asm "v_mov_b32 $0, $1", "=&v,v"(i32 %a)
    %c = add i32 %b, %x
    %d = add i32 %c, %y
    ret i32 %d
  }`);
  const [tied, early] = fn.instructions
    .filter(({ opcode }) => opcode === 'INLINEASM')
    .map(({ operands }) => operands.flatMap(({ register }) => (register?.file === 'vgpr' ? register.first : [])));
  expect(tied[0]).toBe(tied[1]);
  expect(tied.slice(0, 3)).not.toContain(1);
  expect(early[0]).not.toBe(early[1]);
});

it('inline assembly runs if it has only comments, and a value in a register that it clobbers is lost', () => {
  const pinning = (text) => `define i32 @f(i32 %x, i32 %y) {
    %a = call i32 asm sideeffect "${text}", "=v,0,~{v1}"(i32 %x)
    %b = sub i32 %a, %y
    ret i32 %b
  }`;
  const { allocated: fn, verdictOn, faultsOf } = allocated(pinning('; pin $0'));
  expect(verdictOn(fn)).toMatch(/^same results .* 100% defined/);
  const broken = edited(fn, (instruction, copy) => {
    const moved = (each) => (each.register === tuple('vgpr', 2) ? withRegister(each, tuple('vgpr', 1)) : each);
    copy.setOperands(instruction, instruction.operands.map(moved));
  });
  expect([verdictOn(broken), ...faultsOf(broken)]).toEqual([
    expect.stringMatching(/^differs/),
    expect.stringContaining('may not hold'),
  ]);
  const real = allocated(pinning('; pin\\0Av_not_b32 $0, $0'));
  expect(real.verdictOn(real.allocated)).toMatch(/^not modelled: INLINEASM/);
});

describe('whole-wave code', () => {
  // The lanes that skip the branch keep %x, %y and %z meanwhile.
  const SCAN = `define i32 @f(i32 %x, i32 %y, i32 %z) {
  entry:
    %odd = trunc i32 %y to i1
    br i1 %odd, label %scan, label %done
  scan:
    %own = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 7)
    %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %own, i32 273, i32 15, i32 15, i1 false)
    %pair = add i32 %own, %left
    %taken = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %pair)
    br label %done
  done:
    %result = phi i32 [ %taken, %scan ], [ %z, %entry ]
    ret i32 %result
  }`;

  function lanesOf(ir, registers) {
    const { named, target } = compiled(moduleOf(ir), 'gfx900', '-stop-after=irtranslator');
    const inputs = new Inputs(new Signature(named('f'), target), { seed: 0, registers });
    const { wave, stop } = execute(named('f'), target, inputs, { stepLimit: 500 });
    expect(stop).toBeUndefined();
    return [0, 1, 2, 3].map((lane) => Number(wave.registers.get(tuple('vgpr', 0), lane).value));
  }

  it('reads the lanes that are off', () => {
    const registers = { v0: [10, 20, 30, 40], v1: [1, 0, 1, 1], v2: 5 };
    expect(lanesOf(SCAN, registers)).toEqual([10, 5, 37, 70]);
  });

  it.each(['gfx900', 'gfx1100'])('keeps its meaning on %s', (cpu) => expectSameThroughout(SCAN, cpu));

  it("is caught if it keeps only the active lanes of the caller's registers", () => {
    const { allocated: fn, verdictOn } = allocated(SCAN);
    const broken = without(fn, ({ opcode }) => opcode === 'SI_SPILL_WWM_V32_RESTORE');
    expect(verdictOn(broken)).toContain("the caller's v");
  });

  const reduction = (name, type) =>
    `define ${type} @f(${type} %x) {\n  %r = call ${type} @llvm.amdgcn.wave.reduce.${name}(${type} %x, i32 0)\n  ret ${type} %r\n}`;

  it('reduces over the lanes that are on', () => {
    const sum = SCAN.replace(/%taken = .*/, '%taken = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %x, i32 0)');
    const registers = { v0: [1, 2, 4, 8], v1: [0, 1, 0, 1], v2: 5 };
    expect(lanesOf(sum, registers)).toEqual([5, 160, 5, 160]);
  });

  it.each([
    ...['umin', 'umax', 'min', 'max', 'add', 'sub', 'and', 'or', 'xor'].map((name) => [`${name}.i64`, 'i64']),
    ...['umin', 'max', 'sub'].map((name) => [`${name}.i32`, 'i32']),
    ...['fadd', 'fsub', 'fmin', 'fmax'].map((name) => [`${name}.f32`, 'float']),
  ])('turns a reduction by %s into a loop', (name, type) => {
    const { allocated: fn, verdictOn } = allocated(reduction(name, type));
    expect(verdictOn(fn)).toMatch(/^same results/);
  });
});
