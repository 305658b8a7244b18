import { readDirectory } from '../tiff/directory.ts';

const EXIF_DIRECTORY = 0x8769;
const COLOR_SPACE = 0xa001;
const UNCALIBRATED = 0xffff;
const INTEROPERABILITY_DIRECTORY = 0xa005;
const INTEROPERABILITY_INDEX = 1;

/** A camera that is set to Adobe RGB embeds no profile. It marks the file as a DCF option file, `R03`. */
export function saysAdobeRgb(exif: Uint8Array): boolean {
  try {
    const camera = readDirectory(exif, readDirectory(exif).value(EXIF_DIRECTORY));
    if (camera.value(COLOR_SPACE) !== UNCALIBRATED) return false;
    const index = readDirectory(exif, camera.value(INTEROPERABILITY_DIRECTORY)).values(
      INTEROPERABILITY_INDEX,
    );
    return Buffer.from(index).toString('latin1').startsWith('R03');
  } catch (error) {
    // Damaged Exif data does no harm to the texels.
    if (error instanceof RangeError) return false;
    throw error;
  }
}
