import { numberingOf } from './numbering.ts';

export default (): typeof numberingOf => numberingOf;
