FROM python:3.13-slim

WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt \
    && useradd --create-home lab \
    && install -d -o lab /state
COPY app.py .
COPY .streamlit .streamlit
COPY core core
COPY data data
COPY pages pages
COPY ui ui

USER lab
ENV DIGITLAB_HOME=/state/workspaces DIGITLAB_CACHE=/state/cache
VOLUME /state
EXPOSE 8501
CMD ["streamlit", "run", "app.py", "--server.address=0.0.0.0", "--server.headless=true"]
