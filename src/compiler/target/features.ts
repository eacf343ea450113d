import { lazy, numbers } from './decode.ts';
import type { Feature } from './generated/feature.ts';
import { features } from './generated/gpus.ts';

export type { Feature };

const table = lazy(() => {
  const rows = features.map((row) => row.split(','));
  const names = rows.map(([name]) => name as Feature);
  const implied = new Map(rows.map(([, list], index) => [names[index], numbers(list).map((other) => names[other])]));
  return { names, implied };
});

/** Every name that `-mattr` knows. */
export function featureNames(): readonly Feature[] {
  return table().names;
}

export function isFeature(name: string): name is Feature {
  return table().implied.has(name as Feature);
}

/** Each with its sign. Like llc, takes capitals, and a name without a sign as one to turn on. */
export function readRequests(text: string): string[] {
  const requests = text.split(',').map((request) => request.trim().toLowerCase());
  return requests.filter(Boolean).map((request) => (/^[+-]/.test(request) ? request : `+${request}`));
}

/** Also enables what the feature implies. */
export function enableFeature(enabled: Set<Feature>, feature: Feature): void {
  enabled.add(feature);
  for (const implied of table().implied.get(feature)!) enableFeature(enabled, implied);
}

/** Also disables whatever implies the feature, as llc does, even where that is the GPU's generation. */
export function disableFeature(enabled: Set<Feature>, feature: Feature): void {
  enabled.delete(feature);
  for (const [other, implied] of table().implied) if (implied.includes(feature)) disableFeature(enabled, other);
}
