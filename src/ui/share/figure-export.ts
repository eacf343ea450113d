// Turns the figures on the page into a file that needs no style sheet.
import { max, sum } from 'd3-array';
import { create } from 'd3-selection';
import type { FigureName } from '../diagram/Figure.tsx';
import { whileFullyDrawn } from './exporting.ts';

const PAINT = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-opacity',
  'stroke-width',
  'stroke-dasharray',
  'stroke-linejoin',
];
const TYPE = [
  'font-family',
  'font-size',
  'font-style',
  'font-weight',
  'letter-spacing',
  'text-anchor',
  'dominant-baseline',
];
const MARGIN = 12;
const CAPTION_HEIGHT = 42;
const PNG_SCALE = 2;

export function figuresNamed(name: FigureName): SVGSVGElement[] {
  return [...document.querySelectorAll<SVGSVGElement>(`svg[data-figure="${name}"]`)];
}

export function standaloneSvg(name: FigureName, heading: string): string {
  return whileFullyDrawn(() => {
    const figures = figuresNamed(name);
    const page = getComputedStyle(figures[0].closest('.pane')!);
    const width = sum(figures, (figure) => figure.viewBox.baseVal.width + MARGIN) + MARGIN;
    const height = (max(figures, (figure) => figure.viewBox.baseVal.height) ?? 0) + CAPTION_HEIGHT + MARGIN;
    const svg = create('svg')
      .attr('width', Math.ceil(width))
      .attr('height', Math.ceil(height))
      .attr('xml:space', 'preserve');
    const write = (text: string, x: number, y: number, weight: number): void => {
      svg
        .append('text')
        .text(text)
        .attr('x', x)
        .attr('y', y)
        .attr('fill', page.color)
        .attr('font-family', page.fontFamily)
        .attr('font-size', 12)
        .attr('font-weight', weight);
    };
    svg.append('rect').attr('width', '100%').attr('height', '100%').attr('fill', page.backgroundColor);
    write(heading, MARGIN, 18, 400);
    let x = MARGIN;
    for (const figure of figures) {
      const box = figure.viewBox.baseVal;
      write(figure.dataset.caption ?? '', x, CAPTION_HEIGHT - 7, 700);
      svg
        .append(() => styledCopy(figure))
        .attr('x', x)
        .attr('y', CAPTION_HEIGHT)
        .attr('width', box.width)
        .attr('height', box.height);
      x += box.width + MARGIN;
    }
    // XML has no way to hold control characters, which a quoted name may have.
    return new XMLSerializer().serializeToString(svg.node()!).replace(/[^\P{Cc}\t\n\r]/gu, '\uFFFD');
  });
}

function styledCopy(figure: SVGSVGElement): SVGSVGElement {
  const copy = figure.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll('*');
  figure.querySelectorAll('*').forEach((element, index) => {
    const style = getComputedStyle(element);
    const properties =
      { text: [...PAINT, ...TYPE], tspan: ['fill', 'fill-opacity', 'font-weight'] }[element.localName] ??
      (element instanceof SVGGeometryElement ? PAINT : []);
    for (const property of properties) copies[index].setAttribute(property, style.getPropertyValue(property));
    for (const attribute of element.getAttributeNames()) {
      if (/^(class|role|tabindex|aria-.*|data-.*)$/.test(attribute)) copies[index].removeAttribute(attribute);
    }
  });
  return copy;
}

export async function pngOf(svg: string): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
