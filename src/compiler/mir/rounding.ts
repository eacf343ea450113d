export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;
export const roundDown = (value: number, multiple: number): number => Math.floor(value / multiple) * multiple;

export const powerOfTwoAtLeast = (value: number): number => (value <= 1 ? 1 : 2 ** Math.ceil(Math.log2(value)));
