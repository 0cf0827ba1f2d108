// Text in any script. The browser breaks it into rows in a hidden element, and draws each row on a canvas.

const FAMILY = "system-ui, sans-serif";
const ROW_HEIGHT = 1.25;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]/u;

const ruler = document.createElement("div");
ruler.ariaHidden = "true";
ruler.style.cssText =
  "position: fixed; top: 0; visibility: hidden; white-space: pre-wrap; overflow-wrap: anywhere; text-size-adjust: none";
const canvas = document.createElement("canvas");
const graphemes = new Intl.Segmenter();

function context(): CanvasRenderingContext2D {
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/** Where the ruler's rows break a text that has no line break of its own. */
function rowsOf(text: string, rowHeight: number): string[] {
  const node = document.createTextNode(text);
  ruler.replaceChildren(node);
  if (ruler.offsetHeight < 1.5 * rowHeight) return [text];
  const rows: string[] = [];
  const range = document.createRange();
  for (const { segment, index } of graphemes.segment(text)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    // One that starts a row may also have an empty box at the end of the row before.
    const box = [...range.getClientRects()].at(-1);
    const row = box ? Math.floor((box.top + box.bottom) / 2 / rowHeight) : 0;
    rows.push(row < rows.length ? (rows.pop() ?? "") + segment : segment);
  }
  return rows.map((row) => row.trimEnd());
}

/** Its measures are in the canvas's pixels. */
export class Paragraph {
  readonly width: number;
  readonly rowHeight: number;
  readonly isRtl: boolean;
  readonly #rows: string[];
  readonly #font: string;
  readonly #isCentred: boolean;
  readonly #language: string;

  constructor(text: string, size: number, width: number, isCentred: boolean, language: string, prefersRtl: boolean) {
    this.rowHeight = Math.round(size * ROW_HEIGHT);
    this.isRtl = RIGHT_TO_LEFT.test(prefersRtl ? text : (/\p{L}/u.exec(text)?.[0] ?? ""));
    this.#font = `${size}px ${FAMILY}`;
    this.#isCentred = isCentred;
    this.#language = language;
    if (!ruler.isConnected) document.body.append(ruler, Object.assign(canvas, { hidden: true }));
    Object.assign(ruler, { lang: language, dir: this.isRtl ? "rtl" : "ltr" });
    Object.assign(ruler.style, { font: this.#font, lineHeight: `${this.rowHeight}px`, width: `${width}px` });
    this.#rows = text.split("\n").flatMap((line) => rowsOf(line, this.rowHeight));
    ruler.replaceChildren();
    const pen = this.#pen();
    this.width = Math.ceil(this.#rows.reduce((widest, row) => Math.max(widest, pen.measureText(row).width), 0));
  }

  get rowCount(): number {
    return this.#rows.length;
  }

  draw(row: number, left: number, top: number, width: number, height: number): Uint8Array {
    Object.assign(canvas, { width, height });
    const pen = this.#pen();
    pen.fillStyle = "white";
    pen.textAlign = this.#isCentred ? "center" : "start";
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = pen.measureText("");
    const x = this.#isCentred ? this.width / 2 : this.isRtl ? this.width : 0;
    const baseline = Math.round((row + 0.5) * this.rowHeight + (ascent - descent) / 2);
    pen.fillText(this.#rows[row] ?? "", x - left, baseline - top);
    return new Uint8Array(pen.getImageData(0, 0, width, height).data.buffer);
  }

  #pen(): CanvasRenderingContext2D {
    canvas.lang = this.#language;
    return Object.assign(context(), { font: this.#font, direction: this.isRtl ? "rtl" : "ltr" });
  }
}
