import { InvalidArgumentError } from 'commander';

const MAX_NUMBER = 1_000_000;

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= MAX_NUMBER) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${MAX_NUMBER}.`);
  };
}
