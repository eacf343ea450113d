// What the text of each step points at. A key is `LESSON/STEP`, then perhaps ` > ` and the button that is pressed.
import type { Locator, Page } from '@playwright/test';

type Subject = (page: Page) => Locator;

const within =
  (selector: string) =>
  (hasText: string | RegExp = ''): Subject =>
  (page) =>
    page.locator(selector, { hasText });
const labelled =
  (name: string | RegExp): Subject =>
  (page) =>
    page.getByLabel(name);
const inPane =
  (pane: string) =>
  (text: string | RegExp): Subject =>
  (page) =>
    page.locator(`[data-pane=${pane}]`).getByText(text);

const code = within('.code-editor .view-line > span');
const program = within('.source-viewer .view-line > span');
const left = within('[data-list=before] .row');
const row = within('[data-list=after] .row');
const [why, diagram] = [inPane('why'), inPane('diagrams')];
const bars = within('[data-figure=registers][data-side=after]')();
const graph = within('[data-figure=graph]');
const chart = within('[data-figure=passes]')();
const runOf = within('.track:last-child th');
/** The count at its far end is the first to be cut off. */
const slider = within('.transport output')();

export const SUBJECTS: Readonly<Record<string, readonly Subject[]>> = {
  'reading-mir/anatomy': [code('G_MUL'), code('liveins'), row('v0 = COPY')],
  'reading-mir/anatomy > %area': [row('G_MUL'), row('G_SUB')],
  'reading-mir/stages': [left('G_MUL'), row('V_MUL_LO_U32_e64'), why('History'), labelled('Next rewrite')],
  'reading-mir/types': [code('G_ADD'), code('G_FADD')],
  'reading-mir/types > Reveal': [row('V_ADD_U32_e64'), row('V_ADD_F32_e64')],
  'reading-mir/mend': [code('G_MUL'), within('.problems')()],
  'reading-mir/distance': [code('G_SUB'), labelled('An input on which it fails')],

  'uniformity/waves': [row('S_MUL_I32'), row('V_ADD'), bars],
  'uniformity/waves > Run the wave': [runOf('v0'), slider],
  'uniformity/spread': [code('%zero:'), code('%sum:')],
  'uniformity/spread > Reveal': [row('%square:sgpr'), row('%zero:vgpr'), row('%sum:vgpr')],
  'uniformity/trace': [labelled('Uniform / divergent'), code('G_SUB'), row('%zero:vgpr'), row('%sum:vgpr')],
  'uniformity/trace > %sum': [within('[data-pane=why] li')('COPY v0')],
  'uniformity/regroup': [code('%result:'), row('V_ADD')],
  'uniformity/choose-early': [code('G_SELECT'), row('V_MUL')],

  'legalization/narrow': [code('G_ADD'), row('G_UNMERGE'), row('G_UADDO'), row('G_UADDE'), row('G_MERGE')],
  'legalization/widen': [code('G_TRUNC'), code('G_ZEXT')],
  'legalization/widen > Reveal': [row('G_AND')],
  'legalization/widen > compare with gfx900': [row('(s16) = G_ADD')],
  'legalization/division': [code('G_UDIV'), row('RCP_IFLAG')],
  'legalization/image': [code('i32 15')],
  'legalization/image > Reveal': [row('(<4 x s32>) = G_AMDGPU'), row('G_AND'), row('G_SHL'), row('G_OR')],
  'legalization/image > Compare with gfx900': [row('(<4 x s16>) = G_AMDGPU')],
  'legalization/dmask': [code('i32 15'), row('IMAGE_LOAD_V4_V2')],

  'banks/repair': [row('COPY %a'), row('COPY %b'), row('G_FMA'), why('History')],
  'banks/uniform-float': [code('G_FMUL'), code('G_ADD')],
  'banks/uniform-float > Reveal': [row('%product:vgpr'), row('%sum:vgpr')],
  'banks/uniform-float > Try it on gfx900': [row('READANYLANE'), row('%sum:sgpr')],
  'banks/booleans': [row('sgpr(s32) = G_ICMP'), row('%each:vcc')],
  'banks/booleans > After Select': [row('S_CMP_LT_U32'), row('S_CSELECT'), row('V_CMP_LT_U32'), row('V_CNDMASK')],
  'banks/copy-once': [code('%k:'), row('COPY %k'), row('G_SUB')],
  'banks/no-repair': [code('G_ROTR'), row('%hash:vgpr')],

  'selection/folding': [left('G_SHL'), row('V_LSHL_ADD_U32_e64'), why('Why not the other rules?')],
  'selection/times-nine': [code('G_MUL'), row('V_MUL')],
  'selection/scalar-offsets': [code('1024'), row('S_MOV_B32 1024'), row('S_LOAD_DWORD_SGPR')],
  'selection/scalar-offsets > hawaii': [row('_IMM_ci %table, 256')],
  'selection/scalar-offsets > gfx900': [row('_IMM %table, 1024')],
  'selection/newer': [row('%record, 3000')],
  'selection/newer > Reveal': [row('V_ADD_CO_U32'), row('V_ADDC_U32'), row('%at, 0')],
  'selection/rebase': [code('7000'), row('V_ADDC')],

  'indexing/uniform-index': [left('G_EXTRACT_VECTOR_ELT'), row('m0 = COPY'), row('V_MOVRELS_B32_e32')],
  'indexing/uniform-index > On gfx900': [row('S_SET_GPR_IDX_ON'), row('S_SET_GPR_IDX_OFF')],
  'indexing/divergent-index': [code('%i:'), code('%x:')],
  'indexing/divergent-index > Reveal': [row('G_ICMP'), row('G_SELECT')],
  'indexing/free-offset': [code('G_SUB'), row('S_SUB_I32'), row('V_INDIRECT')],
  'indexing/lookup': [code('%x:'), row('V_CMP_EQ'), row('V_CNDMASK')],

  'waves/tuples': [code('%p:'), bars],
  'waves/tuples > Reveal': [row('s[4:7] = S_LOAD'), bars, diagram('7 live, 8 allocated')],
  'waves/pack': [code('$sgpr12 ='), bars, diagram('13 allocated')],
  'waves/occupancy': [code('%a:')],
  'waves/occupancy > Reveal': [within('[data-figure^=waves]')(), diagram('6 waves')],
  'waves/eight-waves': [code('%b:'), bars, diagram('38 allocated')],

  'copies/moves': [row('v3 = V_MOV'), row('implicit-def'), bars],
  'copies/direction': [row('COPY')],
  'copies/direction > Reveal': [row('v5 = V_MOV'), bars],
  'copies/direction > Run it': [labelled('Wrong order'), runOf('v2'), slider],
  'copies/wrong-order': [code('$vgpr3 ='), labelled('An input on which it fails')],
  'copies/pairs': [code('$sgpr5 ='), row('s5 = S_MOV_B32')],

  'by-hand/lower': [code('COPY')],
  'by-hand/cycle': [code('$vgpr2 =')],
  'by-hand/cycle > Reveal': [runOf('v0'), runOf('v1'), runOf('v2'), slider],
  'by-hand/rotate': [code('$vgpr2 =')],
  'by-hand/swap': [code('$vgpr2 ='), bars],

  'exec/mask': [left('SI_IF'), left('G_PHI'), left('end.cf'), graph()],
  'exec/mask > After Allocate': [row('exec = S_AND_B64'), row('exec = S_OR_B64')],
  'exec/mask > Run it': [slider, labelled(/^EXEC:/)],
  'exec/cost': [graph('bb.1')],
  'exec/cost > Reveal': [row('S_CBRANCH_EXECZ')],
  'exec/else': [code('; else'), code('; join'), slider, labelled(/^EXEC:/)],
  'exec/flatten': [code('G_PHI'), row('S_CBRANCH_EXECZ')],

  'from-c/kernel': [code('getelementptr'), row('G_MUL'), row('(p1) = G_PTR_ADD')],
  'from-c/kernel > Prepare': [row('%data.load = load'), row('%k.load = load')],
  'from-c/which-branch': [code('br i1 %any'), code('br i1 %past')],
  'from-c/which-branch > Reveal': [row('amdgcn.if'), row('Flow:'), row('amdgcn.end.cf'), graph('Flow')],
  'from-c/one-if': [code('br i1 %below'), graph('Flow')],
  'from-c/escape': [graph('Latch')],
  'from-c/escape > There': [row('amdgcn.if.break'), row('amdgcn.loop')],
  'from-c/escape > See what the loop’s test became': [program('while'), within('[data-list=after] .is-related')()],
  'from-c/together': [code('%stop ='), graph('divergent')],

  'combining/combine': [left('G_UDIV'), row('-858993459'), row('G_UMULH'), row('G_LSHR'), labelled('Optimize')],
  'combining/combine > After Select': [row('V_MUL_HI'), row('V_LSHRREV')],
  'combining/order': [code('G_UDIV'), code('G_UREM')],
  'combining/order > Reveal': [row('G_UDIVREM')],
  'combining/clamp': [code('%over:'), row('G_SMAX'), row('G_SELECT')],
  'combining/bus': [row('COPY %a'), row('COPY %b')],
  'combining/bus > Reveal': [row('COPY %b'), row('V_FMA_F32_e64 0, %a')],
  'combining/inline': [code('i32 65'), row('S_MOV_B32 65')],

  'spilling/schedule': [row('GLOBAL_LOAD'), diagram('32 live'), diagram('10 waves')],
  'spilling/alias': [code('%in,'), diagram('7 waves')],
  'spilling/budget': [row('SI_SPILL_V128_SAVE'), labelled(/budget/i), diagram('10 waves'), diagram('3 spills')],
  'spilling/victim': [code('%gain:'), code('%bias:')],
  'spilling/victim > Reveal': [row('SI_SPILL_V32_SAVE'), why(/cost/)],
  'spilling/no-spill': [code('%b:'), code('%bias:'), diagram('1 spill')],

  'logs/log': [program('row[i] = samples'), diagram('66 live'), diagram('3 waves')],
  'logs/log > a later pass': [row('GLOBAL_LOAD')],
  'logs/how-far': [program('row[i] = samples'), diagram('65 live')],
  'logs/how-far > Reveal': [chart, diagram('65 → 18')],
  'logs/line': [program('row[i] = samples'), diagram('65 live')],
  'logs/spiller': [chart, diagram('Moved the peak most'), labelled('Unfold Source')],
  'logs/price': [row('SI_SPILL_V64_SAVE')],
  'logs/price > further down': [row('SI_SPILL_V128_SAVE')],
  'logs/price > Reveal': [row('BUFFER_STORE_DWORD'), diagram('6 spills')],
};
