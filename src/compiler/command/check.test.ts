import { afterEach, describe, expect, it, vi } from 'vitest';
import { EXAMPLES } from '../../examples/index.ts';
import { immediate, withRegister } from '../mir/operands.ts';
import { Builder } from '../rewrite/builder.ts';
import { opcodeInfo } from '../target/opcodes.ts';
import { tuple } from '../target/physical-registers.ts';
import { check } from './check.ts';

const example = (id) => EXAMPLES.find((each) => each.id === id).source;
const checkText = (...texts) =>
  check(
    [],
    texts.map((text, index) => ({ name: `file${index}`, text })),
  );
const mir = (...lines) => `---\nname: f\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}...\n`;
const binary = (opcode, [a, b] = ['$vgpr0', '$vgpr1']) =>
  mir(`%0:_(s32) = COPY ${a}`, `%1:_(s32) = COPY ${b}`, `%2:_(s32) = ${opcode} %0, %1`, 'S_ENDPGM 0, implicit %2');

afterEach(() => vi.restoreAllMocks());

describe('the stages of', () => {
  it.each(EXAMPLES.filter(({ id }) => id !== 'load-rejected').map(({ id }) => id))('%s give the same results', (id) => {
    const { stdout, status } = checkText(example(id));
    expect(stdout.split('\n').filter((line) => line && !line.includes('same results'))).toEqual([
      expect.stringContaining('not proof'),
    ]);
    expect(status).toBe(0);
  });
});

describe('two versions', () => {
  const original = example('copy-overlap');
  const byHand = (...order) =>
    mir(...order.map((to) => `$vgpr${to} = V_MOV_B32_e32 $vgpr${to - 2}, implicit $exec`), 'S_ENDPGM 0');

  it('agree when an overlapping copy runs downwards', () => {
    expect(checkText(original, byHand(5, 4, 3, 2))).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('100% defined'),
    });
  });

  it('differ, with a counterexample, when it runs upwards', () => {
    const { status, stdout } = checkText(original, byHand(2, 3, 4, 5));
    expect(stdout).toMatch(/differs with seed \d+: dword 2 of v\[2:5\], lane \d+, should have 0x\w+ and has 0x\w+/);
    expect(status).toBe(1);
  });

  it('let any value stand for poison, but not poison for a value', () => {
    const shifted = (amount) =>
      mir(
        '%0:_(s32) = COPY $vgpr0',
        `%1:_(s32) = G_CONSTANT i32 ${amount}`,
        '%2:_(s32) = G_SHL %0, %1',
        'S_ENDPGM 0, implicit %0, implicit %2',
      );
    expect(checkText(shifted(40), shifted(1)).stdout).toContain('50% defined');
    expect(checkText(shifted(1), shifted(40)).stdout).toContain('and has undefined');
  });

  it('differ when one stores where the other does not', () => {
    const start = ['%0:_(p1) = COPY $vgpr0_vgpr1', '%1:_(s32) = COPY $vgpr2'];
    const stray = 'G_STORE %1, %0 :: (store (s32), addrspace 1)';
    const end = 'S_ENDPGM 0, implicit %1';
    expect(checkText(mir(...start, end), mir(...start, stray, end)).stdout).toContain('global memory at');
  });
});

describe('the cases', () => {
  const texts = import.meta.glob('../run/fixtures/*.mir', { query: '?raw', import: 'default', eager: true });
  const pair = (name) => ['a', 'b'].map((side) => texts[`../run/fixtures/${name}-${side}.mir`]);

  it.each([
    ['alias', 'v0, lane'],
    ['atomic-vs-plain', 'should have an atomic update'],
    ['endpgm-vs-return', 'the end should have SI_RETURN and has S_ENDPGM'],
    ['exec-left-zero', 'EXEC should have'],
    ['shift', 'v0, lane'],
    ['ult-256-vs-1024', 'v0, lane'],
  ])('%s differ', (name, words) => {
    expect(checkText(...pair(name))).toMatchObject({ status: 1, stdout: expect.stringContaining(words) });
  });

  it.each(['freeze-xor', 'negmul'])('%s are the same, either way round', (name) => {
    expect([checkText(...pair(name)).status, checkText(...pair(name).reverse()).status]).toEqual([0, 0]);
  });

  it('with shifts that are often too far say so', () => {
    const [shift] = pair('shift');
    expect(Number(/(\d+)% defined/.exec(checkText(shift, shift).stdout)[1])).toBeLessThan(60);
  });

  it.each([
    ['', '', 1],
    ['noalias', '', 0],
    ['', 'noalias', 0],
  ])('of a callable function alias unless an argument says not (%j, %j)', (first, second, status) => {
    const [load, store] = ['%x = load i32, ptr addrspace(1) %p', 'store i32 1, ptr addrspace(1) %q'];
    const head = `define i32 @f(ptr addrspace(1) ${first} %p, ptr addrspace(1) ${second} %q) {`;
    const versions = [`${load}\n${store}`, `${store}\n${load}`].map((body) => `${head}\n${body}\nret i32 %x\n}`);
    expect(checkText(...versions).status).toBe(status);
  });

  it('do not alias where a load is invariant', () => {
    expect(checkText(...pair('alias').map((text) => text.replace('(load', '(invariant load'))).status).toBe(0);
  });
});

describe.each(['$vgpr0', '$sgpr0'])('a comparison of %s', (register) => {
  const comparing = (type, constant, comparison, step = 'COPY %x') =>
    mir(
      `%x:_(${type}) = COPY ${type === 's64' ? `${register}_${register.slice(1, -1)}1` : register}`,
      `%k:_(${type}) = ${constant}`,
      `%y:_(${type}) = ${step}`,
      `%c:_(s1) = ${comparison}, %y, %k`,
      '%r:_(s32) = G_ZEXT %c',
      'S_ENDPGM 0, implicit %r',
    );

  it.each([
    ['s32', 'G_CONSTANT i32 256', 'G_ICMP intpred(ult)', undefined],
    ['s32', 'G_CONSTANT i32 -70001', 'G_ICMP intpred(slt)', undefined],
    ['s32', 'G_CONSTANT i32 5000', 'G_ICMP intpred(slt)', 'G_SUB %x, %k'],
    ['s64', 'G_CONSTANT i64 123456789012', 'G_ICMP intpred(ult)', undefined],
    ['s32', 'G_FCONSTANT float 1234.5', 'G_FCMP floatpred(olt)', undefined],
    ['s32', 'G_FCONSTANT float 0x7FF0000000000000', 'G_FCMP floatpred(olt)', 'G_FABS %x'],
    ['s64', 'G_FCONSTANT double 0.1', 'G_FCMP floatpred(olt)', undefined],
  ])('as %s with %s is tried at its threshold', (type, constant, comparison, step) => {
    const versions = [comparison, comparison.replace('lt)', 'le)')].map((each) =>
      comparing(type, constant, each, step),
    );
    expect(checkText(...versions).stdout).toContain('differs');
  });

  it('meets infinity, which the code does not name', () => {
    const zero = (step) => comparing('s32', 'G_FCONSTANT float 0.0', 'G_FCMP floatpred(uno)', step);
    expect(checkText(zero('G_FSUB %x, %x'), zero('COPY %x')).stdout).toContain('differs');
  });
});

describe('a check is no pass', () => {
  it.each([
    ['with nothing to compare', mir('S_ENDPGM 0'), 1, 'stores nothing and returns nothing'],
    [
      'when all is undefined',
      mir('%0:_(s32) = G_IMPLICIT_DEF', 'S_ENDPGM 0, implicit %0'),
      1,
      'every result was undefined',
    ],
    ['on an endless loop', mir('successors: %bb.0', 'S_BRANCH %bb.0'), 1, 'no end after'],
    ['on an opcode without a meaning', binary('G_FPOW'), 2, 'not modelled: G_FPOW'],
    ['when LLVM rejects a stage', example('load-rejected'), 1, 'the stage fails'],
  ])('%s', (_, source, status, message) => {
    expect(checkText(source)).toMatchObject({ status, stdout: expect.stringContaining(message) });
  });
});

/** Spoils what the rules emit for one opcode. */
function sabotage(opcode, spoil) {
  const { add } = Builder.prototype;
  vi.spyOn(Builder.prototype, 'add').mockImplementation(function ({ name }, operands, ...rest) {
    const spoilt = opcode.test(name) ? spoil({ name, operands }, this) : {};
    return add.call(this, opcodeInfo(spoilt.name ?? name), spoilt.operands ?? operands, ...rest);
  });
}

const swapped =
  (a, b) =>
  ({ operands }) => ({ operands: operands.with(a, operands[b]).with(b, operands[a]) });
const renamed =
  (from, to) =>
  ({ name }) => ({ name: name.replace(from, to) });
const withImmediate =
  (index, value) =>
  ({ operands }) => ({ operands: operands.with(index, immediate(value)) });
const emittedFirst = (_, build) => (build.at(build.block, build.block.first), {});

describe('a broken rule is caught:', () => {
  it.each([
    ['swapped operands of a subtraction', binary('G_SUB'), 'Select', /^V_SUB_U32/, swapped(1, 2)],
    [
      'a signed minimum made unsigned',
      binary('G_SMIN', ['$sgpr0', '$sgpr1']),
      'Select',
      /^S_MIN_I32/,
      renamed('I32', 'U32'),
    ],
    [
      'a lost carry',
      example('wide-add'),
      'Legalize',
      /^G_UADDE$/,
      ({ operands }) => ({ name: 'G_UADDO', operands: operands.slice(0, 4) }),
    ],
    ['a zero extension that does not mask', example('wide-add'), 'Legalize', /^G_AND$/, renamed('AND', 'OR')],
    ['a quotient corrected the wrong way', example('divide'), 'Legalize', /^G_SELECT$/, swapped(2, 3)],
    ['halves merged in the wrong order', example('mixed-banks'), 'Banks', /^G_MERGE_VALUES$/, swapped(1, 2)],
    ['a lost source modifier', example('folds'), 'Select', /^V_MUL_F32/, withImmediate(1, 0)],
    ['a lost address offset', example('folds'), 'Select', /^GLOBAL_STORE/, withImmediate(2, 0)],
    [
      'an offset in bytes where dwords are meant',
      example('load-offsets'),
      'Select',
      /^S_LOAD_DWORD_IMM$/,
      withImmediate(2, 1020),
    ],
    [
      'a folded index that is dropped',
      example('insert-offset'),
      'Select',
      /^S_INDIRECT_REG_WRITE/,
      withImmediate(3, 4),
    ],
    ['a copy in the wrong order', example('copy-overlap'), 'Expand', /^V_MOV_B32/, emittedFirst],
    [
      'lanes that are never switched back on',
      example('kernel-collatz'),
      'Allocate',
      /^S_OR_B64/,
      renamed('S_OR', 'S_AND'),
    ],
  ])('%s', (_, source, stage, opcode, spoil) => {
    expect(checkText(source).status).toBe(0);
    sabotage(opcode, spoil);
    expect(checkText(source)).toMatchObject({ status: 1, stdout: expect.stringContaining(`${stage}: differs`) });
  });

  it('two live values in one register', () => {
    const edit = Builder.prototype.edit;
    const crowd = (operand) =>
      operand.register === tuple('vgpr', 3) ? withRegister(operand, tuple('vgpr', 2)) : operand;
    vi.spyOn(Builder.prototype, 'edit').mockImplementation(function (instruction, change) {
      edit.call(
        this,
        instruction,
        this.fn.properties.selected ? { ...change, operands: change.operands?.map(crowd) } : change,
      );
    });
    expect(checkText(example('folds'))).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Allocate: differs'),
    });
  });
});

it.each([
  ['-mtriple=amdgcn', 64],
  ['-mtriple=amdgpu10.30-amd-amdhsa', 32],
])('with %s, the wave has %i lanes', (flag, lanes) => {
  const { stdout } = check([flag], [{ name: 'file', text: binary('G_ADD') }], { count: 1 });
  expect(stdout).toContain(`Legalize: same results on 1 input (${lanes} values`);
});
