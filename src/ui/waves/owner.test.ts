import { expect, it } from 'vitest';
import { buildScene } from '../../worker/build-scene.ts';
import { ownerOf } from './owner.ts';

const mir = (...lines) => `name: f\nbody: |\n  bb.0:\n    ${lines.join('\n    ')}\n`;
const VIRTUAL = mir('%0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec', 'S_ENDPGM 0, implicit %0');
const PHYSICAL = mir('$vgpr0 = COPY $vgpr0', '$vgpr1 = COPY $vgpr0', 'S_ENDPGM 0, implicit $vgpr1');
const CALLING = mir('$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu', 'S_ENDPGM 0');

it.each([
  ['MIRscope’s estimate', 'input', VIRTUAL],
  ['MIRscope’s allocation, not llc’s', 'allocate', VIRTUAL],
  ['MIRscope’s allocation, not llc’s', 'expand', VIRTUAL],
  ['the input’s registers', 'expand', PHYSICAL],
  ['the input’s registers, with a guess at its callees', 'input', CALLING],
] as const)('figures are labelled “%s” at %s', (label, stage, source) => {
  const { picture } = buildScene({ source, stage });
  expect(picture.stage.id).toBe(stage);
  expect(ownerOf(picture.panes.after).label).toBe(label);
});
