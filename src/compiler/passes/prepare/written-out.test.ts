// What Prepare writes out, selected and run, against plain TypeScript.
import { describe, expect, it } from 'vitest';
import { llc } from '../../command/llc.ts';
import { readSource } from '../../driver/source.ts';
import { decodeFloat, encodeFloat } from '../../mir/floats.ts';
import { noiseOf } from '../../run/draws.ts';
import { execute } from '../../run/execute.ts';
import { Inputs } from '../../run/inputs.ts';
import { Signature } from '../../run/signature.ts';
import { tuple } from '../../target/physical-registers.ts';

const FLAGS = ['-mtriple=amdgcn', '-mcpu=gfx900', '-global-isel', '-stop-after=instruction-select'];
const LANES = 24;
const range = (length) => Array.from({ length }, (_, index) => index);
const dwordOf = (value, index) => Number(BigInt.asUintN(32, value >> BigInt(32 * index)));
const noise = (...keys) => range(4).reduce((sum, part) => (sum << 32n) | BigInt(noiseOf(part, ...keys)), 0n);

/** `body` makes the i128 %r of the i128s %a and %b. Each pair is a lane. */
function resultsOf(body, pairs) {
  const text = `define amdgpu_vs <4 x float> @f(i128 %a, i128 %b) {\n${body}
    %out = bitcast i128 %r to <4 x float>\n ret <4 x float> %out\n}`;
  const { stdout, stderr, status } = llc(FLAGS, text);
  expect(status, stderr).toBe(0);
  const [{ code, target }] = readSource(stdout, { cpu: 'gfx900', unknown: [] }).functions;
  const registers = Object.fromEntries(
    range(8).map((index) => [`v${index}`, pairs.map((pair) => dwordOf(pair[index >> 2], index & 3))]),
  );
  const inputs = new Inputs(new Signature(code.fn, target), { seed: 500_000, registers });
  const { wave, stop } = execute(code.fn, target, Object.assign(inputs, { exec: (1n << BigInt(pairs.length)) - 1n }), {
    stepLimit: 100_000,
  });
  expect(stop).toBeUndefined();
  return pairs.map((_, lane) => {
    const { value, unknown } = wave.registers.get(tuple('vgpr', 0, 4), lane);
    return unknown ? undefined : value;
  });
}

/** Of every length and sign. */
const integers = (seed) =>
  range(LANES).map((lane) => (lane % 3 ? 1n : -1n) * (noise(seed, lane) >> BigInt(1 + ((lane * seed) % 120))));

describe('integers of 128 bits', () => {
  it.each(['udiv', 'sdiv', 'srem'])('have %s', (opcode) => {
    const pairs = integers(3)
      .map((a, lane) => [a, integers(37)[lane] | 1n])
      .slice(0, 6);
    const read = opcode[0] === 's' ? BigInt.asIntN : BigInt.asUintN;
    const expected = pairs.map(([a, b]) => (opcode.endsWith('div') ? read(128, a) / read(128, b) : a % b));
    expect(resultsOf(`%r = ${opcode} i128 %a, %b`, pairs)).toEqual(expected.map((each) => BigInt.asUintN(128, each)));
  });

  it('become the nearest double, however low the bit that breaks a tie', () => {
    const tie = (1n << 120n) + (1n << 67n);
    const values = [0n, tie, tie + 1n, -(1n << 127n), ...integers(7)];
    const body = '%d = sitofp i128 %a to double\n %bits = bitcast double %d to i64\n %r = zext i64 %bits to i128';
    expect(
      resultsOf(
        body,
        values.map((a) => [a, 0n]),
      ),
    ).toEqual(values.map((a) => encodeFloat('double', Number(a))));
  });

  it('are cut from doubles', () => {
    const values = [0, 0.75, -2.5, 1e-300, ...integers(11).map((each) => Number(each) / 3)];
    const body = '%bits = trunc i128 %a to i64\n %d = bitcast i64 %bits to double\n %r = fptosi double %d to i128';
    const results = resultsOf(
      body,
      values.map((each) => [encodeFloat('double', each), 0n]),
    );
    expect(results).toEqual(values.map((each) => BigInt.asUintN(128, BigInt(Math.trunc(each)))));
  });
});

it.each([
  ['half', 16],
  ['float', 32],
  ['double', 64],
])('frem of %s is exact', (format, bits) => {
  const special = [
    [-6, 3],
    [5.5, -2],
    [1, 0],
    [Infinity, 2],
    [3, Infinity],
    [NaN, 1],
    [1, NaN],
    [-0, 1],
  ];
  const pairs = [
    ...special.map((pair) => pair.map((each) => encodeFloat(format, each))),
    [100n, 7n],
    ...range(LANES).map((lane) => [0, 1].map((side) => BigInt.asUintN(bits, noise(side, lane)))),
  ];
  const operand = (name) =>
    `%${name}.bits = trunc i128 %${name} to i${bits}\n %${name}.f = bitcast i${bits} %${name}.bits to ${format}`;
  const body = `${operand('a')}\n ${operand('b')}\n %f = frem ${format} %a.f, %b.f
    %bits = bitcast ${format} %f to i${bits}\n %r = zext i${bits} %bits to i128`;
  expect(resultsOf(body, pairs).map((each) => decodeFloat(format, each))).toEqual(
    pairs.map(([a, b]) => decodeFloat(format, a) % decodeFloat(format, b)),
  );
});

describe('on 16 bytes that start as %a', () => {
  const inMemory = (space, work) => `
    ${
      space === 5
        ? '%p = alloca i128, align 16, addrspace(5)'
        : `%lane = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
    %p = getelementptr i128, ptr addrspace(1) null, i32 %lane`
    }
    store i128 %a, ptr addrspace(${space}) %p\n ${work}\n %r = load i128, ptr addrspace(${space}) %p`;
  const field = (name, index, type) => `%${name}.low = lshr i128 %b, ${8 * index}
    %${name}.byte = and i128 %${name}.low, 255\n %${name} = trunc i128 %${name}.byte to ${type}`;
  const bytesOf = (value) =>
    Uint8Array.from(range(16), (index) => Number(BigInt.asUintN(8, value >> BigInt(8 * index))));
  const valueOf = (bytes) => [...bytes].reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);

  it('memmove copies what overlaps, either way', () => {
    const moves = [
      [0, 3, 9],
      [3, 0, 9],
      [5, 5, 4],
      [2, 7, 0],
      [1, 0, 15],
    ];
    const body = inMemory(
      5,
      `${field('to', 0, 'i32')}\n ${field('from', 1, 'i32')}\n ${field('size', 2, 'i32')}
      %t = getelementptr i8, ptr addrspace(5) %p, i32 %to\n %f = getelementptr i8, ptr addrspace(5) %p, i32 %from
      call void @llvm.memmove.p5.p5.i32(ptr addrspace(5) %t, ptr addrspace(5) %f, i32 %size, i1 false)`,
    );
    expect(
      resultsOf(
        body,
        moves.map((move) => [noise(1), valueOf(move)]),
      ),
    ).toEqual(moves.map(([to, from, size]) => valueOf(bytesOf(noise(1)).copyWithin(to, from, from + size))));
  });

  it('cmpxchg of a byte changes that byte if it matches, and no other', () => {
    const cases = range(8).map((place) => [place, bytesOf(noise(2))[place] ^ Number(place % 3 === 0)]);
    const body = inMemory(
      1,
      `${field('place', 0, 'i32')}\n ${field('wanted', 1, 'i8')}
      %q = getelementptr i8, ptr addrspace(1) %p, i32 %place
      %both = cmpxchg ptr addrspace(1) %q, i8 %wanted, i8 77 monotonic monotonic
      %old = extractvalue { i8, i1 } %both, 0\n %last = getelementptr i8, ptr addrspace(1) %p, i32 15
      store i8 %old, ptr addrspace(1) %last`,
    );
    const start = bytesOf(noise(2));
    expect(
      resultsOf(
        body,
        cases.map((each) => [noise(2), valueOf(each)]),
      ),
    ).toEqual(
      cases.map(([place, wanted]) =>
        valueOf(start.with(15, start[place]).with(place, start[place] === wanted ? 77 : start[place])),
      ),
    );
  });

  it.each([
    ['LLVM 22', 'ptr addrspace(1) align 4 %p'],
    ['LLVM 19', 'ptr addrspace(1) %p, i32 4'],
  ])('masked loads and stores, as %s writes them, touch only their elements', (_, address) => {
    const body = inMemory(
      1,
      `%bits = trunc i128 %b to i4\n %mask = bitcast i4 %bits to <4 x i1>
      %v = call <4 x i32> @llvm.masked.load.v4i32.p1(${address}, <4 x i1> %mask, <4 x i32> splat (i32 9))
      call void @llvm.masked.store.v4i32.p1(<4 x i32> %v, ${address}, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)`,
    );
    const kept = (mask) => range(4).map((part) => (part === 1 || (mask >> part) & 1 ? dwordOf(noise(3), part) : 9));
    expect(
      resultsOf(
        body,
        range(16).map((mask) => [noise(3), BigInt(mask)]),
      ),
    ).toEqual(range(16).map((mask) => valueOf(new Uint8Array(Uint32Array.from(kept(mask)).buffer))));
  });
});
