ARG IMAGES=docker.io/library

FROM ${IMAGES}/python:3.11-slim-bookworm AS build
# "cpu" leaves out several gigabytes of CUDA libraries; "cuda" takes PyPI's torch, which has them.
ARG TORCH=cpu
ARG TERMBANK_TORCH_INDEX=https://download.pytorch.org/whl/cpu
# pip reads this one by itself.
ARG PIP_INDEX_URL=https://pypi.org/simple
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/termbank/bin:$PATH
WORKDIR /source
COPY constraints.txt .
RUN python -m venv /opt/termbank \
    && if [ "$TORCH" = cpu ]; then \
        pip install --constraint constraints.txt --no-deps --index-url "$TERMBANK_TORCH_INDEX" torch; \
    else \
        pip install --constraint constraints.txt torch; \
    fi
COPY pyproject.toml README.md LICENSE ./
COPY annotation annotation
COPY mcgnn mcgnn
COPY static static
COPY templates templates
COPY termbank termbank
RUN pip install --constraint constraints.txt ".[s3]"

FROM ${IMAGES}/python:3.11-slim-bookworm
RUN useradd --uid 10001 --create-home termbank \
    && install --directory --owner termbank --mode 700 /data /cache
COPY --from=build /opt/termbank /opt/termbank
ENV PATH=/opt/termbank/bin:$PATH PYTHONUNBUFFERED=1 TERMBANK_HOME=/data XDG_CACHE_HOME=/cache
USER 10001
WORKDIR /data
VOLUME ["/data", "/cache"]
EXPOSE 8000
ENTRYPOINT ["termbank"]
CMD ["serve", "--host", "0.0.0.0"]
