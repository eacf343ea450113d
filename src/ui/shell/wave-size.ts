/** The requests in the text of `-mattr` that are about something else. */
export function withoutWaveSize(features: string): string[] {
  return features.split(',').filter((request) => request !== '' && !request.includes('wavefrontsize'));
}
