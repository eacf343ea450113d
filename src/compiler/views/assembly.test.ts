import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile, GPUS, llc, report } from '../index.ts';
import { lookUp, mnemonicNames } from '../syntax/assembly/facts.ts';

// The first function of what the command at the head of smooth.cl writes, and of `llvm-objdump -d` on its object.
const sample = (name) => readFileSync(new URL(`../syntax/assembly/samples/${name}`, import.meta.url), 'utf8');
const [compiled, disassembled] = [sample('smooth.s'), sample('smooth.dis')];

const listingOf = (source, request = {}) => compile({ source, ...request }).view('input').after;
const messagesOf = (source, request = {}) =>
  compile({ source, ...request }).result.diagnostics.map(({ message }) => message);
const figuresOf = ({ pressure, allocated, waves, blocks }) => ({
  pressure,
  allocated,
  waves: waves.waves,
  blocks: blocks.length,
});

/** The registers of one file that hold a value on the way into the first row that has `text`. */
function liveInto(source, text, { cpu = 'gfx900', file = 'v', ...request } = {}) {
  const { rows, values } = listingOf(source, { cpu, ...request });
  const row = rows.findIndex((each) => each.text.includes(text));
  const numbers = values.flatMap(({ bank, first, dwords, segments }) => {
    const lanes = segments.reduce((all, each) => (each.from < row && row <= each.to ? all | each.lanes : all), 0);
    return bank[0] === file
      ? Array.from({ length: dwords }, (_, dword) => ((lanes >> dword) & 1 ? first + dword : [])).flat()
      : [];
  });
  return [...new Set(numbers)]
    .sort((a, b) => a - b)
    .map((number) => file + number)
    .join(' ');
}

describe('what an instruction reads', () => {
  const STALE = [0, 1, 2, 3].map((number) => `v_mov_b32 v${number}, 0`).join('\n');
  // v0 to v3 all hold something beforehand, and v0 is read afterwards.
  test.each([
    ['gfx900', 'v_add_f32_e32 v0, v1, v2', 'v1 v2'],
    ['gfx900', 'v_mac_f32_e32 v0, v1, v2', 'v0 v1 v2'],
    ['gfx906', 'v_fmac_f32 v0, -v1, |v2|', 'v0 v1 v2'],
    ['gfx1030', 'v_dot2c_f32_f16 v0, v1, v2', 'v0 v1 v2'],
    ['gfx900', 'v_writelane_b32 v0, s0, 3', 'v0'],
    ['gfx900', 'v_swap_b32 v0, v1', 'v0 v1'],
    ['gfx900', 'v_add_co_u32 v0, s[0:1], v1, v2', 'v1 v2'],
    ['gfx900', 'v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf', 'v0 v1'],
    ['gfx900', 'v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1', 'v1'],
    ['gfx900', 'v_mov_b32 v0, v1 row_bcast:15 row_mask:0xa bound_ctrl:0', 'v0 v1'],
    ['gfx1030', 'v_fmac_f32_dpp v0, v1, v2 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1', 'v0 v1 v2'],
    ['gfx1030', 'v_mov_b32_dpp v0, v1 dpp8:[1,0,3,2,5,4,7,6]', 'v1'],
    ['gfx900', 'v_mov_b32_sdwa v0, v1 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:DWORD', 'v0 v1'],
    ['gfx900', 'v_mov_b32_sdwa v0, v1 dst_sel:BYTE_1 dst_unused:UNUSED_PAD src0_sel:DWORD', 'v1'],
    ['gfx900', 'global_load_short_d16_hi v0, v[2:3], off', 'v0 v2 v3'],
    ['gfx900', 'global_load_ushort v0, v[2:3], off', 'v2 v3'],
    ['gfx900', 'v_fma_f16 v0, v1, v2, v3 op_sel:[0,0,0,1]', 'v0 v1 v2 v3'],
    ['gfx1100', 'v_add_f16_e32 v0.h, v1.l, v2.h', 'v0 v1 v2'],
    ['gfx1100', 'v_dual_mov_b32 v0, v1 :: v_dual_fmac_f32 v3, v2, v2', 'v1 v2 v3'],
    ['gfx1100', 'v_dual_mov_b32 v1, v3 :: v_dual_and_b32 v0, v1, v2', 'v1 v2 v3'],
    ['gfx1200', 'v_mov_b16_e32 v0.l, v1.h', 'v0 v1'],
    ['gfx900', 'global_atomic_add v0, v[2:3], v1, off glc', 'v1 v2 v3'],
    ['gfx900', 'global_atomic_add v[2:3], v1, off', 'v0 v1 v2 v3'],
    ['gfx900', 'buffer_load_dword v[0:1], v2, s[0:3], 0 offen tfe', 'v0 v1 v2'],
    ['gfx1030', 'image_sample v0, [v1, v3], s[0:7], s[8:11] dmask:0x1 dim:SQ_RSRC_IMG_2D', 'v1 v3'],
    ['gfx942', 'v_mfma_f32_4x4x1_16b_f32 v[0:3], v1, v2, 0', 'v1 v2'],
    ['gfx942', 'v_mfma_f32_4x4x1_16b_f32 v[0:3], v1, v2, v[0:3]', 'v0 v1 v2 v3'],
    ['gfx900', 'exp mrt0 v1, off, v3, off done', 'v0 v1 v3'],
  ])('on %s, %s', (cpu, instruction, live) => {
    const source = `f:\n${STALE}\ns_nop 1\n${instruction}\nds_write_b32 v0, v0\ns_endpgm`;
    expect(liveInto(source, 's_nop', { cpu })).toBe(live);
    expect(messagesOf(source, { cpu }).join()).not.toMatch(/has no/);
  });

  test('only a returning buffer atomic writes its data', () => {
    const writes = (ending) =>
      listingOf(`buffer_atomic_add v0, off, s[0:3], 0 ${ending}`).values.filter((each) => each.definitionRows.length)
        .length;
    expect([writes(''), writes('glc'), writes('th:TH_ATOMIC_RETURN')]).toEqual([0, 1, 1]);
  });

  test('a value that is loaded half by half starts at its first half', () => {
    const halves =
      'f:\nv_mov_b32 v0, 0\ns_nop 1\nds_read_u16_d16 v0, v1\ns_nop 2\nds_read_u16_d16_hi v0, v1\nds_write_b32 v1, v0\ns_endpgm';
    expect([liveInto(halves, 's_nop 1'), liveInto(halves, 's_nop 2')]).toEqual(['v1', 'v0 v1']);
    const lone =
      'f:\nv_mov_b32 v0, 0\ns_nop 1\nds_read_u16_d16 v0, v1\nv_add_f16 v2, v0, v0\nds_write_b16 v1, v0\ns_endpgm';
    expect(liveInto(lone, 's_nop 1')).toBe('v1');
  });

  test('every mnemonic has an opcode, and a GPU that has it', () => {
    const facts = mnemonicNames().map((mnemonic) => lookUp({ mnemonic, fields: [] }));
    expect(facts.length).toBeGreaterThan(3000);
    expect(
      facts.filter((each) => !each?.opcode || !GPUS.some(({ name }) => each.gpus.some((set) => set.has(name)))),
    ).toEqual([]);
  });
});

describe('lanes that are switched off', () => {
  const END = 's_or_b64 exec, exec, s[0:1]\nds_write_b32 v0, v1\ns_endpgm';

  test.each([
    ['with no branch', 's_and_saveexec_b64 s[0:1], vcc\ns_nop 1\nv_mov_b32 v1, 1'],
    ['behind a branch', 's_and_saveexec_b64 s[0:1], vcc\ns_cbranch_execz .LBB0_2\ns_nop 1\nv_mov_b32 v1, 1\n.LBB0_2:'],
    ['under v_cmpx', 's_mov_b64 s[0:1], exec\nv_cmpx_eq_u32 vcc, 0, v0\ns_nop 1\nv_mov_b32 v1, 1'],
  ])('keep the value that others overwrite %s', (_, middle) => {
    expect(liveInto(`f:\nv_mov_b32 v1, 0\n${middle}\n${END}`, 's_nop')).toBe('v0 v1');
  });

  test('keep nothing that only the others read', () => {
    const source = `f:\nv_mov_b32 v2, 0\ns_nop 1\ns_and_saveexec_b64 s[0:1], vcc\nv_mov_b32 v2, 1\nv_add_u32 v1, v2, v1\n${END}`;
    expect(liveInto(source, 's_nop')).toBe('v0 v1');
  });

  test('need no earlier value where both sides of an if write one', () => {
    const source = `f:\nv_mov_b32 v1, 0\ns_nop 1\ns_and_saveexec_b64 s[0:1], vcc\ns_xor_b64 s[0:1], exec, s[0:1]\nv_mov_b32 v1, 1
      s_andn2_saveexec_b64 s[0:1], s[0:1]\ns_nop 2\nv_mov_b32 v1, 2\n${END}`;
    expect([liveInto(source, 's_nop 1'), liveInto(source, 's_nop 2')]).toEqual(['v0', 'v0 v1']);
  });

  test('keep the index of a waterfall loop, which llc marks as undefined for the lanes that are done', () => {
    const source = `f:\ns_mov_b64 s[2:3], exec\n.LBB0_1:\nv_readfirstlane_b32 s4, v2\nv_cmp_eq_u32 vcc, s4, v2\ns_and_saveexec_b64 s[0:1], vcc
      v_mov_b32 v1, s4\n; implicit-def: $vgpr2\ns_nop 1\ns_xor_b64 exec, exec, s[0:1]\ns_cbranch_execnz .LBB0_1\ns_mov_b64 exec, s[2:3]\nds_write_b32 v0, v1\ns_endpgm`;
    expect(liveInto(source, 's_nop')).toBe('v0 v1 v2');
  });
});

describe('what the text does not show', () => {
  test('a register that nothing has written holds no value', () => {
    const source =
      'k:\ns_nop 1\nv_writelane_b32 v9, s0, 0\nv_readlane_b32 s0, v9, 0\ns_endpgm\n.amdhsa_kernel k\n.end_amdhsa_kernel';
    expect(liveInto(source, 's_nop')).toBe('');
    expect(listingOf(source).spills.map(({ kind, place }) => `${kind} ${place}`)).toEqual([
      'spill lane',
      'reload lane',
    ]);
  });

  const CALL =
    's_getpc_b64 s[4:5]\ns_add_u32 s4, s4, g@rel32@lo+4\ns_addc_u32 s5, s5, g@rel32@hi+12\ns_swappc_b64 s[30:31], s[4:5]';
  const CALLER = `k:\nv_mov_b32 v0, 1\nv_mov_b32 v1, 2\nv_mov_b32 v8, 3\nv_mov_b32 v40, v1\n${CALL}\nds_write2_b32 v0, v8, v40\ns_endpgm`;

  test('a call reads and writes what its callee does', () => {
    const source = `g:\nv_add_f32 v0, v0, v1\ns_setpc_b64 s[30:31]\n${CALLER}`;
    expect(liveInto(source, 's_getpc', { functionName: 'k' })).toBe('v0 v1 v8 v40');
    expect(liveInto(source, 's_setpc')).toBe('v0');
  });

  test('a callee that the text lacks follows the calling convention', () => {
    expect(liveInto(CALLER.replace('v_mov_b32 v8, 3', 's_nop 0'), 's_getpc')).toBe('v0 v31 v40');
  });

  test('an indexed move reaches its tuple', () => {
    const source = 'f:\nds_read_b128 v[4:7], v0\ns_nop 1\nv_movrels_b32 v1, v4\ns_endpgm';
    expect(liveInto(source, 's_nop', { cpu: 'gfx1030' })).toBe('v4 v5 v6 v7');
  });

  test("a fragment's results stay live, and a branch out of it is said", () => {
    expect(liveInto('v_fmac_f32 v0, v1, v2\ns_nop 1', 's_nop')).toBe('v0');
    expect(messagesOf('v_mov_b32 v0, 0\ns_cbranch_scc1 .LBB0_9\ns_endpgm').join()).toContain(
      'target is not in the text',
    );
  });

  test('an unknown mnemonic is shown, with what is assumed of it', () => {
    const source = 'f:\nv_ad_f32 v0, v1, v2\ns_endpgm';
    expect(liveInto(source, 'v_ad_f32')).toBe('v1 v2');
    expect(messagesOf(source).join()).toContain(
      "no instruction 'v_ad_f32', so the figures take it to write its first operand",
    );
  });

  test.each([
    ['.macro twice\nv_mov_b32 v0, 0\n.endm\ns_endpgm', 'Not modelled here: .macro on line 1'],
    ['v_mov_b32 v[base+1], 0', 'Not modelled here: a register given by an expression'],
    ['v_mov_b32 v300, 0', "there is no register 'v300'"],
    ['.amdgcn_target "amdgcn-amd-amdhsa--gfx1250"\ns_endpgm', "The GPU 'gfx1250' is not modelled"],
  ])('%j has no figures', (source, message) => {
    expect(compile({ source }).result.stages).toEqual([]);
    expect(messagesOf(source).join()).toContain(message);
    expect(report({ source }).status).not.toBe(0);
  });
});

describe('a whole file', () => {
  test("has llc's figures, and the user's text", () => {
    const stated = (key) => Number(new RegExp(`; ${key}: (\\d+)`).exec(compiled)[1]);
    const [kernel] = report({ source: compiled.replace(/^;.*\n/gm, '') }).functions;
    expect(kernel).toMatchObject({
      name: 'smooth',
      gpu: 'gfx942',
      isKernel: true,
      allocator: 'compiler',
      assumptions: [],
    });
    expect([kernel.sgprs, kernel.vgprs, kernel.waves]).toEqual(['TotalNumSgprs', 'NumVgprs', 'Occupancy'].map(stated));
    const { rows, blocks } = listingOf(compiled);
    for (const { id, text, lines } of rows)
      if (id !== undefined) expect(compiled.split('\n')[lines[0] - 1]).toContain(text);
    expect(blocks.map(({ successors }) => successors.toSorted().join())).toEqual(['1,5', '3', '3,5', '2,4', '2', '']);
    expect(blocks.filter((block) => block.hasDivergentBranch).map(({ number }) => number)).toEqual([3]);
  });

  test.each([
    ['as a disassembly', disassembled],
    ['with CRLF and a byte order mark', `\uFEFF${compiled.replaceAll('\n', '\r\n')}`],
    ['quoted in a fence', `See:\n\`\`\`asm\n${compiled}\`\`\`\nWhy?`.replace(/^/gm, '> ')],
    ['with line numbers', compiled.replace(/^(?=\s*[sv]_|\.LBB)/gm, '12:')],
    ['with no-break spaces', compiled.replaceAll('\t', '\xa0')],
    ['without comments', compiled.replace(/;.*/g, '')],
  ])('gives the same %s', (_, source) => {
    expect(figuresOf(listingOf(source))).toEqual(figuresOf(listingOf(compiled)));
  });

  test('read again from its export, gives the same', () => {
    expect(figuresOf(listingOf(compile({ source: compiled }).mir('input')))).toEqual(figuresOf(listingOf(compiled)));
  });

  test('cut short anywhere, still opens', () => {
    for (const text of [compiled, disassembled])
      for (let end = 400; end < text.length; end += 211)
        expect(() => report({ source: text.slice(0, end) })).not.toThrow();
  });

  test("is for the GPU that fits, where it names llc's default", () => {
    const source = compiled.replace('--gfx942"', '--gfx700"');
    expect(compile({ source }).result.settings.cpu).toBe('gfx942');
    expect(report({ source, minWaves: 2 }).failures.join()).toContain('cannot be held to 2 waves');
    expect(report({ source, minWaves: 2, cpu: 'gfx942' }).status).toBe(0);
  });

  test('loses waves to LDS, to its callees and to what its descriptor claims', () => {
    const wavesWith = (key, value) => {
      const [{ waves, limits }] = report({ source: compiled.replace(new RegExp(`(?<=${key} )\\d+`), value) }).functions;
      return `${waves} ${limits}`;
    };
    expect(wavesWith('amdhsa_group_segment_fixed_size', 65536)).toBe('1 lds');
    expect(wavesWith('smooth.num_vgpr,', 'max(10, 100+28)')).toBe('4 vgpr');
    expect(wavesWith('amdhsa_next_free_vgpr', 169)).toBe('2 descriptor');
  });

  test('has waves of 64 where its masks are that wide', () => {
    const sizeOf = (source) => compile({ source, cpu: 'gfx1100' }).result.settings.waveSize;
    expect([sizeOf('s_and_saveexec_b32 s0, vcc_lo'), sizeOf('s_and_saveexec_b64 s[0:1], vcc')]).toEqual([32, 64]);
  });

  test('has its spills marked, by their comments or else by their addresses', () => {
    const source = `f:\n; %bb.0:\nscratch_store_dword off, v0, off offset:4 ; 4-byte Folded Spill\nscratch_store_dword off, v0, off offset:8
      .LBB0_1:\nscratch_load_dword v0, off, off offset:4 ; 4-byte Folded Reload\nscratch_load_dword v1, v0, off\ns_cbranch_scc1 .LBB0_1\ns_endpgm`;
    for (const text of [source, source.replace(/;.*/g, '')])
      expect(listingOf(text).spills.map(({ kind, loopDepth }) => `${kind} ${loopDepth}`)).toEqual([
        'spill 0',
        'reload 1',
      ]);
  });

  test('is no input for a pass', () => {
    expect(llc(['-run-pass=legalizer'], compiled)).toMatchObject({ status: 1, stdout: '' });
  });
});
