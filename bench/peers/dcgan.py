"""The training step of src/learn/dcgan in PyTorch. Usage: dcgan.py WIDTH BATCH THREADS

For each line of standard input, it runs that many steps and answers with a line.
"""
import sys

import torch
from torch import nn
from torch.nn.functional import softplus

width, batch, threads = map(int, sys.argv[1:])
torch.set_num_threads(threads)
channels = [8 * width, 4 * width, 2 * width, width, 1]

layers = [nn.Linear(100, 16 * channels[0], bias=False), nn.Unflatten(1, (channels[0], 4, 4))]
for wide, narrow in zip(channels, channels[1:]):
    layers += [nn.BatchNorm2d(wide), nn.ReLU(True), nn.ConvTranspose2d(wide, narrow, 4, 2, 1, bias=False)]
generator = nn.Sequential(*layers, nn.Tanh())

layers = []
for narrow, wide in zip(channels[::-1], channels[-2::-1]):
    layers += [nn.Conv2d(narrow, wide, 4, 2, 1, bias=False)]
    layers += [nn.BatchNorm2d(wide)] if narrow > 1 else []
    layers += [nn.LeakyReLU(0.2, True)]
discriminator = nn.Sequential(*layers, nn.Flatten(), nn.Linear(16 * channels[0], 1, bias=False))

adam = torch.optim.Adam([*generator.parameters(), *discriminator.parameters()], 0.0002, (0.5, 0.999))

for line in sys.stdin:
    for _ in range(int(line)):
        adam.zero_grad()
        on_fake = discriminator(generator(torch.randn(batch, 100)))
        on_real = discriminator(torch.rand(batch, 1, 64, 64) * 2 - 1)
        softplus(-on_fake).mean().backward(inputs=list(generator.parameters()), retain_graph=True)
        (softplus(-on_real).mean() + softplus(on_fake).mean()).backward(inputs=list(discriminator.parameters()))
        adam.step()
    print("done", flush=True)
