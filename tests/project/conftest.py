import pytest

FILES = {
    "cards_20190001.csv": """card,Name,time,place,till
77770001,Ada Quill,2025-03-03 12:00,Canteen,till-secret
77770002,Bo Marsh,2025-03-03 12:01,Canteen,till-secret
77770003,Cy Reed,2025-03-04 12:01,Gate [in],till-secret
77770001,Ada Quill,2025-03-04 12:02,Gate [out],till-secret
77770009,No One,never,Canteen,till-secret
""",
    "list.csv": """student,Name,card,class,buddy,mac
20190001,Ada Quill,77770001,3B,20190002,AA-BB-CC-00-00-01
20190002,Bo Marsh,77770002,3B,20190001,AA-BB-CC-00-00-02
20190003,Cy Reed,77770003,4A,20190001,
""",
    "survey.csv": "student_a,student_b\n20190001,20190002\n20190002,20190003\n",
    "contacts.csv": "tagX,tagY,time\n20190002,20190001,2025-03-03 10:00\n"
    "20190002,20190003,2025-03-03 10:01\n",
    "wifi.csv": "mac,start,ap\naa:bb:cc:00:00:01,2025-03-03 09:00,AP-1\n"
    "aa:bb:cc:00:00:02,2025-03-03 09:00,AP-1\n",
    "gps_20190001.csv": "time,lat,lon\n2025-03-03 10:00,52.1,4.4\n",
}


@pytest.fixture
def school(tmp_path):
    """A folder with a file of most kinds, full of ids and names."""
    folder = tmp_path / "school"
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def quick_keys(monkeypatch):
    monkeypatch.setattr("socialink.data.project.encryption._COST", 4)
