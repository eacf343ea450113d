// Go to definition, find uses, rename and the outline in Monaco.
import * as monaco from 'monaco-editor/editor';
import {
  blocksIn,
  functionsIn,
  type Occurrence,
  occurrenceAt,
  referencesAt,
  renameAt,
  type Section,
} from '../../compiler/language/symbols.ts';
import { notifyFailure } from '../../state/notices.ts';
import { rangeOf } from './bindings.ts';
import { LANGUAGE } from './language.ts';

type Model = monaco.editor.ITextModel;

/** How a language finds its names. */
interface Lookups {
  readonly referencesAt: typeof referencesAt;
  readonly functionsIn: typeof functionsIn;
  readonly blocksIn: typeof blocksIn;
}

function symbolOf(
  model: Model,
  { name, firstLine, lastLine }: Section,
  kind: monaco.languages.SymbolKind,
): monaco.languages.DocumentSymbol {
  const range = new monaco.Range(firstLine, 1, lastLine, model.getLineMaxColumn(lastLine));
  return { name, kind, range, selectionRange: range.collapseToStart(), detail: '', tags: [] };
}

const renaming: monaco.languages.RenameProvider = {
  resolveRenameLocation(model, position) {
    const found = occurrenceAt(model.getLinesContent(), position.lineNumber, position.column);
    if (found) return { range: rangeOf(found.span), text: found.name };
    return {
      range: monaco.Range.fromPositions(position),
      text: '',
      rejectReason: 'Only a virtual register can be renamed.',
    };
  },
  provideRenameEdits(model, { lineNumber, column }, name) {
    const edits = renameAt(model.getLinesContent(), lineNumber, column, name);
    if (typeof edits === 'string') {
      // Monaco has nowhere of its own to show this.
      notifyFailure('rename', edits);
      return { edits: [] };
    }
    const versionId = model.getVersionId();
    return {
      edits: edits.map(({ span, text }) => ({
        resource: model.uri,
        versionId,
        textEdit: { range: rangeOf(span), text },
      })),
    };
  },
};

export function registerLookups(language: string, lookups: Lookups): void {
  const { languages } = monaco;
  const locations = (
    model: Model,
    { lineNumber, column }: monaco.Position,
    isWanted: (each: Occurrence) => boolean,
  ): monaco.languages.Location[] =>
    lookups
      .referencesAt(model.getLinesContent(), lineNumber, column)
      .filter(isWanted)
      .map(({ span }) => ({ uri: model.uri, range: rangeOf(span) }));
  languages.registerDefinitionProvider(language, {
    provideDefinition: (model, position) => locations(model, position, ({ role }) => role === 'definition'),
  });
  languages.registerReferenceProvider(language, {
    provideReferences: (model, position, { includeDeclaration }) =>
      locations(model, position, ({ role }) => includeDeclaration || role === 'use'),
  });
  languages.registerDocumentSymbolProvider(language, {
    provideDocumentSymbols: (model) => {
      const lines = model.getLinesContent();
      return lookups.functionsIn(lines).map((section) => ({
        ...symbolOf(model, section, languages.SymbolKind.Function),
        children: lookups
          .blocksIn(lines, section)
          .map((block) => symbolOf(model, block, languages.SymbolKind.Namespace)),
      }));
    },
  });
}

export function registerNavigation(): void {
  registerLookups(LANGUAGE, { referencesAt, functionsIn, blocksIn });
  monaco.languages.registerRenameProvider(LANGUAGE, renaming);
}
