import { expect, test } from 'vitest';
import { readSource } from '../../driver/source.ts';
import { irRowsOf } from '../../syntax/log/dumps.ts';
import { longestRise } from '../longest-rise.ts';
import { inferLinks } from './infer.ts';
import { irOutlineOf, outlineOf } from './outline.ts';

function outline(lines: string[], keepsNames: boolean) {
  const source = `name: f\nstack: [{ id: 0, size: 4, type: spill-slot }]\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}`;
  const { functions, diagnostics } = readSource(source, { cpu: 'gfx900', unknown: [] });
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return outlineOf(functions[0].code.fn, functions[0].target, { keepsNames });
}

/** For each later line, the earlier lines that it comes from. */
function parents(before, after) {
  const links = inferLinks(before, after);
  return after.map(({ id }) => links.flatMap((link) => (link.after === id ? (link.before ?? []) : [])).join());
}

const add = (result: string, a: string, b: string) => `${result} = V_ADD_U32_e32 ${a}, ${b}, implicit $exec`;

test('instructions that differ only in their inputs are followed through any order and any numbering', () => {
  let seed = 1;
  const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
  for (let round = 0; round < 20; round++) {
    // No two have the same inputs, so each has one right partner.
    const sums = [];
    for (let index = 0; index < 30; index++) {
      const source = random(index + 1) - 1;
      sums.push([source, sums.filter(([other]) => other === source).length]);
    }
    const text = (index: number, name: (index: number) => string) =>
      add(`${name(index)}:vgpr_32`, String(sums[index][1]), sums[index][0] < 0 ? '$vgpr0' : name(sums[index][0]));
    const order = [];
    while (order.length < sums.length) {
      const ready = [...sums.keys()].filter(
        (each) => !order.includes(each) && (sums[each][0] < 0 || order.includes(sums[each][0])),
      );
      order.push(ready[random(ready.length)]);
    }
    const before = outline(
      [...sums.keys()].map((index) => text(index, (each) => `%${each}`)),
      false,
    );
    const after = outline(
      order.map((index) => text(index, (each) => `%${order.indexOf(each)}`)),
      false,
    );
    expect(parents(before, after)).toEqual(order.map(String));
  }
});

test('values are followed through coalescing, allocation and a spill, which is new', () => {
  const before = [
    '%0:vgpr_32 = COPY $vgpr0',
    add('%1:vgpr_32', '%0', '%0'),
    add('%2:vgpr_32', '%1', '%0'),
    add('%3:vgpr_32', '%1', '%1'),
    'S_ENDPGM 0, implicit %2, implicit %3',
  ];
  const after = [
    add('$vgpr1', '$vgpr0', '$vgpr0'),
    'SI_SPILL_V32_SAVE $vgpr1, %stack.0, $sgpr32, 0, implicit $exec :: (store (s32) into %stack.0, addrspace 5)',
    add('$vgpr1', '$vgpr1', '$vgpr1'),
    '$vgpr2 = SI_SPILL_V32_RESTORE %stack.0, $sgpr32, 0, implicit $exec :: (load (s32) from %stack.0, addrspace 5)',
    add('$vgpr0', '$vgpr2', '$vgpr0'),
    'S_ENDPGM 0, implicit $vgpr0, implicit $vgpr1',
  ];
  expect(parents(outline(before, true), outline(after, true))).toEqual(['1', '', '3', '', '2', '4']);
});

test('the moves of a copy descend from it', () => {
  const moves = ['$vgpr2 = V_MOV_B32_e32 $vgpr0, implicit $exec', '$vgpr3 = V_MOV_B32_e32 $vgpr1, implicit $exec'];
  expect(parents(outline(['$vgpr2_vgpr3 = COPY $vgpr0_vgpr1'], true), outline(moves, true))).toEqual(['0', '0']);
});

test('LLVM IR is followed when its values are numbered afresh', () => {
  const ir = (...lines: string[]) =>
    irOutlineOf(irRowsOf({ language: 'ir', line: 1, text: ['define i32 @f(i32 %0) {', ...lines].join('\n') }));
  const before = ir('%2 = add i32 %0, 1', '%3 = add i32 %2, 1', 'ret i32 %3');
  const after = ir('%2 = mul i32 %0, 7', '%3 = add i32 %0, 1', '%4 = add i32 %3, 1', 'ret i32 %4');
  expect(parents(before, after)).toEqual(['0', '', '1', '2', '3']);
});

test('the longest rise skips what is out of order', () => {
  expect(longestRise([5, 0, -1, 1, 9, 2, 3])).toEqual([1, 3, 5, 6]);
});
