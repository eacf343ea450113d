// Which of the hidden inputs a function gets. Unless an attribute says that it does without one, it gets it.
import { largestWorkItemId } from '../../../analysis/launch.ts';
import type { Translation } from '../context.ts';
import { familyOf } from './conventions.ts';

export const DIMENSIONS = ['X', 'Y', 'Z'] as const;

/** The attributes, all of which it takes to do without each input. */
export const WAIVERS: Readonly<Record<string, readonly string[]>> = {
  dispatchPtr: ['amdgpu-no-dispatch-ptr'],
  queuePtr: ['amdgpu-no-queue-ptr'],
  implicitArgPtr: ['amdgpu-no-implicitarg-ptr'],
  dispatchID: ['amdgpu-no-dispatch-id'],
  workGroupIDX: ['amdgpu-no-workgroup-id-x', 'amdgpu-no-cluster-id-x'],
  workGroupIDY: ['amdgpu-no-workgroup-id-y', 'amdgpu-no-cluster-id-y'],
  workGroupIDZ: ['amdgpu-no-workgroup-id-z', 'amdgpu-no-cluster-id-z'],
  LDSKernelId: ['amdgpu-no-lds-kernel-id'],
  workItemIDX: ['amdgpu-no-workitem-id-x'],
  workItemIDY: ['amdgpu-no-workitem-id-y'],
  workItemIDZ: ['amdgpu-no-workitem-id-z'],
};

/** By their keys in `argumentInfo`. */
export function neededInputs({ definition, target, fn }: Translation): Set<string> {
  const family = familyOf(definition.convention);
  const isKernel = family === 'kernel';
  const isEntry = isKernel || family === 'shader';
  const isCompute = isKernel || family === 'function';
  const isMesaShader = target.os === 'mesa3d' && (family === 'shader' || family === 'chain');
  const hasRuntime = target.os === 'amdhsa' || (target.os === 'mesa3d' && !isMesaShader);
  const states = (name: string): boolean => definition.attributes.string(name) !== undefined;
  const wants = (input: string): boolean => isCompute && !WAIVERS[input].every(states);
  const wantsWorkItemId = (dimension: number): boolean =>
    wants(`workItemID${DIMENSIONS[dimension]}`) && largestWorkItemId(fn.ir, target, dimension) > 0;
  const hasImplicitArguments =
    wants('implicitArgPtr') &&
    (target.os === 'mesa3d' || definition.attributes.string('amdgpu-implicitarg-num-bytes') !== '0');
  const { usesFlatScratch } = target;
  const isScratchArchitected = target.has('architected-flat-scratch');

  const needs = {
    privateSegmentBuffer: hasRuntime && !usesFlatScratch,
    implicitBufferPtr: isMesaShader,
    dispatchPtr: wants('dispatchPtr'),
    queuePtr: wants('queuePtr'),
    implicitArgPtr: !isKernel && wants('implicitArgPtr'),
    kernargSegmentPtr: isKernel && (definition.arguments.length > 0 || hasImplicitArguments),
    dispatchID: wants('dispatchID'),
    flatScratchInit:
      isEntry &&
      target.has('flat-address-space') &&
      !isScratchArchitected &&
      (usesFlatScratch || (hasRuntime && isKernel && !states('amdgpu-no-flat-scratch-init'))),
    workGroupIDX: isKernel || wants('workGroupIDX'),
    workGroupIDY: wants('workGroupIDY'),
    workGroupIDZ: wants('workGroupIDZ'),
    LDSKernelId: !isKernel && wants('LDSKernelId'),
    privateSegmentWaveByteOffset: isEntry && !isScratchArchitected,
    workItemIDX: isKernel,
    workItemIDY: isKernel && (wantsWorkItemId(1) || wantsWorkItemId(2)),
    workItemIDZ: isKernel && wantsWorkItemId(2),
  };
  return new Set(Object.entries(needs).flatMap(([name, isNeeded]) => (isNeeded ? name : [])));
}
