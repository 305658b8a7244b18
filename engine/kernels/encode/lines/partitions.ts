// The partitions of BC7, of which BC6H has the first 32, from the Khronos Data Format Specification.
// Each is a block's 16 texels in rows, with a letter for each subset. A capital is the subset's anchor.

import { once } from '../../shared/pass.ts';

const TWO_SUBSETS = `
  AabbaabbaabbaabB AaabaaabaaabaaaB AbbbabbbabbbabbB AaabaabbaabbabbB
  AaaaaaabaaabaabB AabbabbbabbbbbbB AaabaabbabbbbbbB AaaaaaabaabbabbB
  AaaaaaaaaaabaabB AabbabbbbbbbbbbB AaaaaaababbbbbbB AaaaaaaaaaababbB
  AaababbbbbbbbbbB AaaaaaaabbbbbbbB AaaabbbbbbbbbbbB AaaaaaaaaaaabbbB
  AaaabaaabbbabbbB AbBbaaabaaaaaaaa AaaaaaaaBaaabbba AbBbaabbaaabaaaa
  AaBbaaabaaaaaaaa AaaabaaaBbaabbba AaaaaaaaBaaabbaa AbbbaabbaabbaaaB
  AaBbaaabaaabaaaa AaaabaaaBaaabbaa AbBaabbaabbaabba AaBbabbaabbabbaa
  AaababbbBbbabaaa AaaabbbbBbbbaaaa AbBbaaabbaaabbba AaBbbaabbaabbbaa
  AbababababababaB AaaabbbbaaaabbbB AbabbaBaababbaba AabbaabbBbaabbaa
  AaBbbbaaaabbbbaa AbabababBabababa AbbabaababbabaaB AbabbabababaabaB
  AbBbaabbbbaabbba AaabaabbBbaabaaa AaBbaabaabaabbaa AaBbbabbbbabbbaa
  AbBabaabbaababba AabbbbaabbaaaabB AbbaabbabaabbaaB AaaaabBaabbaaaaa
  AbaabbBaabaaaaaa AaBaabbbaabaaaaa AaaaaaBaabbbaaba AaaaabaaBbbaabaa
  AbbabbaabaabaabB AabbabbabbaabaaB AbBaaabbbaabbbaa AaBbbaabbbaaabba
  AbbabbaabbaabaaB AbbaaabbaabbbaaB AbbbbbbabaaaaaaB AaabbaaabbbaabbB
  AaaabbbbaabbaabB AaBbaabbbbbbaaaa AaBaaababbbabbba AbaaabaaabbbabbB`;

const THREE_SUBSETS = `
  AabBaabbaccbcccC AaaBaabbCcbbcccb AaaacaabCcbbccbB AccCaaccaabbabbB
  AaaaaaaaBbccbbcC AabBaabbaaccaacC AacCaaccbbbbbbbB AabbaabbCcbbccbB
  AaaaaaaaBbbbcccC AaaabbbbBbbbcccC AaaabbBbcccccccC AabcaaBcaabcaabC
  AbbcabBcabbcabbC AbccaBccabccabcC AabBabbcbbccbccC AabBcaabCcaaccca
  AaaBaabbabbcbbcC AbbBaabbCaabccaa AaaabbccBbccbbcC AacCaaccaaccbbbB
  AbbBabbbacccaccC AaaBaaabCccbcccb AaaaaaBbabccabcC AaaabbaaCcBaccba
  AbcCaBccaabbaaaa AabcaabcBbcccccC AbbabcCbBccbabba AaaaabBabcCbbccb
  AaccbbacBbacaacC AbbaaBbacaaccccC AabbabccabCcaabB AaaacaaaCcbbcccB
  AaaaaaacBbccbccC AccCaaccaabcaabB AabBaabcaaccaccC AbcaaBcaabCaabca
  AaaabbBbccCcaaaa AbcabcabCaBcabca AbcacabcBCababca AabbccaabbCcaabB
  AabbbbCcccaaaabB AbaBababcccccccC AaaaaaaaCbcbcbcB AaccbBccaaccbbcC
  AacCaabbaaccaabB AccabcCbaccabccB AbabccCcccccabaB AaaacbcbCbcbcbcB
  AbaBababababcccC AccCabbbacccabbB AaacbBbcaaacbbbC AaaacBbccbbccbbC
  AcccaBbbabbbaccC AaacbbbcBbbcaaaC AbbaaBbaabbacccC AaaaaaaacbBccbbC
  AbbaaBbacccccccC AaccaabbaaBbaacC AaccbbccBbccaacC AaaaaaaaaaaacBbC
  AaaCaaabaaacaaaB AcccbcccacccBccC AbaBcccccccccccC AbbBcabbCcabccca`;

/** A bit for each of the subset's texels, and above them the number of its anchor. */
function subsetWord(partition: string, letter: string): number {
  const texels = Array.from(partition.toLowerCase(), (own, texel) => (own === letter ? 1 << texel : 0));
  return texels.reduce((a, b) => a | b) | (partition.indexOf(letter.toUpperCase()) << 16);
}

/** Three words for each partition of two subsets, then for each of three. */
export const partitionTable: () => Uint32Array = once(() => {
  const partitions = `${TWO_SUBSETS} ${THREE_SUBSETS}`.trim().split(/\s+/);
  return Uint32Array.from(
    partitions.flatMap((partition) => ['a', 'b', 'c'].map((letter) => subsetWord(partition, letter))),
  );
});
