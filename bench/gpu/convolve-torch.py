"""Periodic convolution by torch.fft. For each line of input, prints the GPU milliseconds of one convolution."""

import sys

import torch

size, side, inputs, repeats = (int(argument) for argument in sys.argv[1:])
images = torch.rand(inputs, size, size, device="cuda")
kernel = torch.rand(side, side, device="cuda") / side**2
padded = torch.zeros(size, size, device="cuda")
padded[:side, :side] = kernel
padded = padded.roll((-(side // 2), -(side // 2)), (0, 1))
kept = torch.fft.rfft2(padded)


def convolve(image, keep_spectrum):
    spectrum = kept if keep_spectrum else torch.fft.rfft2(padded)
    return torch.fft.irfft2(torch.fft.rfft2(image) * spectrum, s=(size, size))


corner = images[0].roll((side // 2, side // 2), (0, 1))[:side, :side]
torch.testing.assert_close(convolve(images[0], False)[0, 0], (corner * kernel.flip(0, 1)).sum(), rtol=1e-4, atol=0)

for line in sys.stdin:
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    start.record()
    for repeat in range(repeats):
        convolve(images[repeat % inputs], line.strip() == "kept")
    end.record()
    torch.cuda.synchronize()
    print(start.elapsed_time(end) / repeats, flush=True)
