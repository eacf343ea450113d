import { Scan, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { IconButton } from '../controls/IconButton.tsx';

interface Props {
  readonly toolbar: HTMLElement | null;
  readonly isZoomed: boolean;
  readonly isAtMost: boolean;
  onZoom(factor: number): void;
  onFit(): void;
}

export function ZoomButtons({ toolbar, isZoomed, isAtMost, onZoom, onFit }: Props): ReactNode {
  return (
    toolbar &&
    createPortal(
      <>
        <IconButton icon={ZoomOut} label="Zoom out" disabled={!isZoomed} onClick={() => onZoom(1 / 2)} />
        <IconButton icon={ZoomIn} label="Zoom in" disabled={isAtMost} onClick={() => onZoom(2)} />
        <IconButton icon={Scan} label="Fit the whole function" disabled={!isZoomed} onClick={onFit} />
      </>,
      toolbar,
    )
  );
}
