import type { ArgumentLocation, IrFunction, MachineInfo } from '../../../mir/function-info.ts';
import type { PhysicalRegister } from '../../../mir/registers.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { ReadError } from '../../diagnostics.ts';
import { defaultMachineInfo, hasModeBits } from '../machine-info.ts';
import { INFO_NUMBERS, INFO_REGISTERS, MODE_KEYS } from './header-schema.ts';
import type { HeaderFields } from './header-schema.ts';
import type { Header, Path } from './header.ts';
import { physicalRegisterNamed } from './physical-registers.ts';

type Writable<Type> = { -readonly [Key in keyof Type]: Type[Key] };

const PLACEHOLDERS = ['', '$private_rsrc_reg', '$fp_reg', '$sp_reg'];

export function readMachineInfo(header: Header, fields: HeaderFields, ir: IrFunction, target: Subtarget): MachineInfo {
  const stated = fields.machineFunctionInfo;
  if (!stated) return defaultMachineInfo(ir, target);

  const info: Writable<MachineInfo> = { ...defaultMachineInfo(ir, target) };
  info.isEntryFunction = stated.isEntryFunction ?? false;
  for (const key of INFO_NUMBERS) info[key] = stated[key] ?? 0;
  for (const key of INFO_REGISTERS) {
    const name = stated[key] ?? '';
    if (!PLACEHOLDERS.includes(name)) info[key] = headerRegister(header, ['machineFunctionInfo', key], name);
  }

  const mode: Writable<MachineInfo['mode']> = { ...info.mode };
  for (const [key, field] of Object.entries(MODE_KEYS)) {
    if (hasModeBits(target) || key.endsWith('denormals')) mode[field] = stated.mode?.[key] ?? mode[field];
  }

  const locations: Record<string, ArgumentLocation> = { ...info.arguments };
  for (const [name, location] of Object.entries(stated.argumentInfo ?? {})) {
    if (!location) continue;
    const { reg, offset, mask } = location;
    const path = ['machineFunctionInfo', 'argumentInfo', name, 'reg'];
    locations[name] = { register: reg === undefined ? undefined : headerRegister(header, path, reg), offset, mask };
  }
  return { ...info, mode, arguments: locations };
}

export function headerRegister(header: Header, path: Path, name: string): PhysicalRegister {
  if (!name.startsWith('$')) throw new ReadError("expected a physical register, such as '$sgpr0'", header.spanOf(path));
  return physicalRegisterNamed(name.slice(1), () => header.spanOf(path));
}
