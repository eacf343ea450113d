import { openFile } from '../../state/documents.ts';

/** A file dropped anywhere opens. Capturing the events keeps Monaco from inserting the file's name. */
export function startFileDrop(): void {
  const claim = (event: DragEvent): boolean => {
    if (!event.dataTransfer?.types.includes('Files')) return false;
    event.preventDefault();
    event.stopPropagation();
    document.body.toggleAttribute('data-dropping', event.type === 'dragover');
    return true;
  };
  addEventListener('dragover', claim, true);
  addEventListener('dragleave', claim, true);
  addEventListener(
    'drop',
    (event) => {
      const file = claim(event) && event.dataTransfer?.files[0];
      if (file) void openFile(file);
    },
    true,
  );
}
